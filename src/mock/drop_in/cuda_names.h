/* The exports of CUDA 13.0's driver that the mock does not model, and those that have a second
 * name for a null stream per thread. */
#ifndef MOCK_DROP_IN_CUDA_NAMES_H
#define MOCK_DROP_IN_CUDA_NAMES_H

/* clang-format off */
#define CUDA_UNMODELLED(X) \
    X(cuArray3DCreate) X(cuArray3DGetDescriptor) X(cuArrayCreate) X(cuArrayGetDescriptor) \
    X(cuArrayGetMemoryRequirements) X(cuArrayGetPlane) X(cuArrayGetSparseProperties) \
    X(cuCheckpointProcessCheckpoint) X(cuCheckpointProcessGetRestoreThreadId) \
    X(cuCheckpointProcessGetState) X(cuCheckpointProcessLock) X(cuCheckpointProcessRestore) \
    X(cuCheckpointProcessUnlock) X(cuCoredumpGetAttribute) X(cuCoredumpGetAttributeGlobal) \
    X(cuCoredumpSetAttribute) X(cuCoredumpSetAttributeGlobal) X(cuCtxAttach) X(cuCtxCreate) \
    X(cuCtxDestroy) X(cuCtxFromGreenCtx) X(cuCtxGetDevResource) X(cuCtxGetExecAffinity) \
    X(cuCtxGetSharedMemConfig) X(cuCtxPopCurrent) X(cuCtxPushCurrent) X(cuCtxRecordEvent) \
    X(cuCtxResetPersistingL2Cache) X(cuCtxSetFlags) X(cuCtxSetSharedMemConfig) X(cuCtxWaitEvent) \
    X(cuDestroyExternalMemory) X(cuDestroyExternalSemaphore) X(cuDevResourceGenerateDesc) \
    X(cuDevSmResourceSplitByCount) X(cuDeviceGetDevResource) X(cuDeviceGetExecAffinitySupport) \
    X(cuDeviceGetGraphMemAttribute) X(cuDeviceGetHostAtomicCapabilities) X(cuDeviceGetLuid) \
    X(cuDeviceGetNvSciSyncAttributes) X(cuDeviceGetP2PAtomicCapabilities) \
    X(cuDeviceGetProperties) X(cuDeviceGetTexture1DLinearMaxWidth) \
    X(cuDeviceGraphMemTrim) X(cuDeviceRegisterAsyncNotification) X(cuDeviceSetGraphMemAttribute) \
    X(cuDeviceSetMemPool) X(cuDeviceTotalMem) X(cuDeviceUnregisterAsyncNotification) \
    X(cuEventDestroy) X(cuExternalMemoryGetMappedBuffer) \
    X(cuExternalMemoryGetMappedMipmappedArray) X(cuFlushGPUDirectRDMAWrites) X(cuFuncIsLoaded) \
    X(cuFuncLoad) X(cuFuncSetSharedMemConfig) X(cuFuncSetSharedSize) X(cuGraphAddBatchMemOpNode) \
    X(cuGraphAddChildGraphNode) X(cuGraphAddDependencies) X(cuGraphAddDependencies_v2) \
    X(cuGraphAddEmptyNode) X(cuGraphAddEventRecordNode) X(cuGraphAddEventWaitNode) \
    X(cuGraphAddExternalSemaphoresSignalNode) X(cuGraphAddExternalSemaphoresWaitNode) \
    X(cuGraphAddHostNode) X(cuGraphAddKernelNode) X(cuGraphAddKernelNode_v2) \
    X(cuGraphAddMemAllocNode) X(cuGraphAddMemFreeNode) X(cuGraphAddMemcpyNode) \
    X(cuGraphAddMemsetNode) X(cuGraphAddNode) X(cuGraphAddNode_v2) \
    X(cuGraphBatchMemOpNodeGetParams) X(cuGraphBatchMemOpNodeSetParams) \
    X(cuGraphChildGraphNodeGetGraph) X(cuGraphClone) X(cuGraphConditionalHandleCreate) \
    X(cuGraphCreate) X(cuGraphDebugDotPrint) X(cuGraphDestroyNode) \
    X(cuGraphEventRecordNodeGetEvent) X(cuGraphEventRecordNodeSetEvent) \
    X(cuGraphEventWaitNodeGetEvent) X(cuGraphEventWaitNodeSetEvent) \
    X(cuGraphExecBatchMemOpNodeSetParams) X(cuGraphExecChildGraphNodeSetParams) \
    X(cuGraphExecEventRecordNodeSetEvent) X(cuGraphExecEventWaitNodeSetEvent) \
    X(cuGraphExecExternalSemaphoresSignalNodeSetParams) \
    X(cuGraphExecExternalSemaphoresWaitNodeSetParams) X(cuGraphExecGetFlags) \
    X(cuGraphExecHostNodeSetParams) X(cuGraphExecKernelNodeSetParams) \
    X(cuGraphExecMemcpyNodeSetParams) X(cuGraphExecMemsetNodeSetParams) \
    X(cuGraphExecNodeSetParams) X(cuGraphExecUpdate) X(cuGraphExecUpdate_v2) \
    X(cuGraphExternalSemaphoresSignalNodeGetParams) \
    X(cuGraphExternalSemaphoresSignalNodeSetParams) X(cuGraphExternalSemaphoresWaitNodeGetParams) \
    X(cuGraphExternalSemaphoresWaitNodeSetParams) X(cuGraphGetEdges) X(cuGraphGetEdges_v2) \
    X(cuGraphGetNodes) X(cuGraphGetRootNodes) X(cuGraphHostNodeGetParams) \
    X(cuGraphHostNodeSetParams) X(cuGraphInstantiate) X(cuGraphInstantiateWithParams) \
    X(cuGraphInstantiate_v2) X(cuGraphKernelNodeCopyAttributes) X(cuGraphKernelNodeGetAttribute) \
    X(cuGraphKernelNodeGetParams) X(cuGraphKernelNodeGetParams_v2) \
    X(cuGraphKernelNodeSetAttribute) X(cuGraphKernelNodeSetParams) \
    X(cuGraphKernelNodeSetParams_v2) X(cuGraphMemAllocNodeGetParams) \
    X(cuGraphMemFreeNodeGetParams) X(cuGraphMemcpyNodeGetParams) X(cuGraphMemcpyNodeSetParams) \
    X(cuGraphMemsetNodeGetParams) X(cuGraphMemsetNodeSetParams) X(cuGraphNodeFindInClone) \
    X(cuGraphNodeGetDependencies) X(cuGraphNodeGetDependencies_v2) \
    X(cuGraphNodeGetDependentNodes) X(cuGraphNodeGetDependentNodes_v2) X(cuGraphNodeGetEnabled) \
    X(cuGraphNodeGetType) X(cuGraphNodeSetEnabled) X(cuGraphNodeSetParams) \
    X(cuGraphReleaseUserObject) X(cuGraphRemoveDependencies) X(cuGraphRemoveDependencies_v2) \
    X(cuGraphRetainUserObject) X(cuGraphUpload) X(cuGraphicsMapResources) \
    X(cuGraphicsResourceGetMappedMipmappedArray) X(cuGraphicsResourceGetMappedPointer) \
    X(cuGraphicsResourceGetMappedPointer_v2) X(cuGraphicsResourceSetMapFlags) \
    X(cuGraphicsResourceSetMapFlags_v2) X(cuGraphicsSubResourceGetMappedArray) \
    X(cuGraphicsUnmapResources) X(cuGraphicsUnregisterResource) X(cuGreenCtxCreate) \
    X(cuGreenCtxDestroy) X(cuGreenCtxGetDevResource) X(cuGreenCtxGetId) X(cuGreenCtxRecordEvent) \
    X(cuGreenCtxStreamCreate) X(cuGreenCtxWaitEvent) X(cuImportExternalMemory) \
    X(cuImportExternalSemaphore) X(cuIpcCloseMemHandle) X(cuIpcGetEventHandle) \
    X(cuIpcGetMemHandle) X(cuIpcOpenEventHandle) X(cuIpcOpenMemHandle) X(cuIpcOpenMemHandle_v2) \
    X(cuLaunch) X(cuLaunchCooperativeKernelMultiDevice) X(cuLaunchGrid) X(cuLaunchGridAsync) \
    X(cuLibraryEnumerateKernels) X(cuLibraryGetKernelCount) X(cuLibraryGetManaged) \
    X(cuLibraryGetUnifiedFunction) X(cuLinkAddData) X(cuLinkAddFile) X(cuLinkCreate) \
    X(cuLogsCurrent) X(cuLogsDumpToFile) X(cuLogsDumpToMemory) X(cuLogsRegisterCallback) \
    X(cuLogsUnregisterCallback) X(cuMemAdvise) X(cuMemAdvise_v2) X(cuMemAlloc) X(cuMemAllocHost) \
    X(cuMemAllocPitch) X(cuMemBatchDecompressAsync) X(cuMemDiscardAndPrefetchBatchAsync) \
    X(cuMemDiscardBatchAsync) X(cuMemExportToShareableHandle) X(cuMemFree) X(cuMemGetAccess) \
    X(cuMemGetAddressRange) X(cuMemGetAllocationPropertiesFromHandle) X(cuMemGetDefaultMemPool) \
    X(cuMemGetHandleForAddressRange) X(cuMemGetInfo) X(cuMemGetMemPool) \
    X(cuMemHostGetDevicePointer) X(cuMemHostRegister) X(cuMemImportFromShareableHandle) \
    X(cuMemMapArrayAsync) X(cuMemPoolCreate) X(cuMemPoolDestroy) X(cuMemPoolExportPointer) \
    X(cuMemPoolExportToShareableHandle) X(cuMemPoolGetAccess) \
    X(cuMemPoolImportFromShareableHandle) X(cuMemPoolImportPointer) X(cuMemPoolSetAccess) \
    X(cuMemPoolTrimTo) X(cuMemPrefetchAsync) X(cuMemPrefetchBatchAsync) X(cuMemRangeGetAttribute) \
    X(cuMemRangeGetAttributes) X(cuMemRetainAllocationHandle) X(cuMemSetMemPool) X(cuMemcpy2D) \
    X(cuMemcpy2DAsync) X(cuMemcpy2DUnaligned) X(cuMemcpy3D) X(cuMemcpy3DAsync) \
    X(cuMemcpy3DBatchAsync) X(cuMemcpy3DBatchAsync_v2) X(cuMemcpy3DPeer) X(cuMemcpy3DPeerAsync) \
    X(cuMemcpyAtoA) X(cuMemcpyAtoA_v2) X(cuMemcpyAtoD) X(cuMemcpyAtoD_v2) X(cuMemcpyAtoH) \
    X(cuMemcpyAtoHAsync) X(cuMemcpyAtoHAsync_v2) X(cuMemcpyBatchAsync) X(cuMemcpyBatchAsync_v2) \
    X(cuMemcpyDtoA) X(cuMemcpyDtoA_v2) X(cuMemcpyDtoD) X(cuMemcpyDtoDAsync) X(cuMemcpyDtoH) \
    X(cuMemcpyDtoHAsync) X(cuMemcpyHtoA) X(cuMemcpyHtoAAsync) X(cuMemcpyHtoAAsync_v2) \
    X(cuMemcpyHtoD) X(cuMemcpyHtoDAsync) X(cuMemsetD16) X(cuMemsetD2D16) X(cuMemsetD2D16Async) \
    X(cuMemsetD2D32) X(cuMemsetD2D32Async) X(cuMemsetD2D8) X(cuMemsetD2D8Async) X(cuMemsetD32) \
    X(cuMemsetD8) X(cuMipmappedArrayCreate) X(cuMipmappedArrayDestroy) \
    X(cuMipmappedArrayGetLevel) X(cuMipmappedArrayGetMemoryRequirements) \
    X(cuMipmappedArrayGetSparseProperties) X(cuModuleGetGlobal) X(cuModuleGetSurfRef) \
    X(cuModuleGetTexRef) X(cuMulticastAddDevice) X(cuMulticastBindAddr) X(cuMulticastBindMem) \
    X(cuMulticastCreate) X(cuMulticastGetGranularity) X(cuMulticastUnbind) \
    X(cuOccupancyAvailableDynamicSMemPerBlock) X(cuOccupancyMaxPotentialBlockSizeWithFlags) \
    X(cuOccupancyMaxPotentialClusterSize) X(cuParamSetSize) X(cuParamSetTexRef) X(cuParamSetf) \
    X(cuParamSeti) X(cuParamSetv) X(cuPointerSetAttribute) X(cuProfilerInitialize) \
    X(cuSignalExternalSemaphoresAsync) X(cuStreamAttachMemAsync) X(cuStreamBatchMemOp) \
    X(cuStreamBatchMemOp_v2) X(cuStreamBeginCapture) X(cuStreamBeginCaptureToGraph) \
    X(cuStreamCopyAttributes) X(cuStreamDestroy) X(cuStreamGetAttribute) \
    X(cuStreamGetCaptureInfo) X(cuStreamSetAttribute) X(cuStreamUpdateCaptureDependencies) \
    X(cuStreamUpdateCaptureDependencies_v2) X(cuStreamWaitValue32) X(cuStreamWaitValue64) \
    X(cuStreamWaitValue64_v2) X(cuStreamWriteValue32) X(cuStreamWriteValue32_v2) \
    X(cuStreamWriteValue64) X(cuStreamWriteValue64_v2) X(cuSurfObjectGetResourceDesc) \
    X(cuSurfRefGetArray) X(cuSurfRefSetArray) X(cuTensorMapEncodeIm2col) \
    X(cuTensorMapEncodeIm2colWide) X(cuTensorMapReplaceAddress) X(cuTexObjectGetResourceDesc) \
    X(cuTexObjectGetResourceViewDesc) X(cuTexObjectGetTextureDesc) X(cuTexRefCreate) \
    X(cuTexRefDestroy) X(cuTexRefGetAddress) X(cuTexRefGetAddressMode) X(cuTexRefGetAddress_v2) \
    X(cuTexRefGetArray) X(cuTexRefGetBorderColor) X(cuTexRefGetFilterMode) X(cuTexRefGetFlags) \
    X(cuTexRefGetFormat) X(cuTexRefGetMaxAnisotropy) X(cuTexRefGetMipmapFilterMode) \
    X(cuTexRefGetMipmapLevelBias) X(cuTexRefGetMipmapLevelClamp) X(cuTexRefGetMipmappedArray) \
    X(cuTexRefSetAddress) X(cuTexRefSetAddress2D) X(cuTexRefSetAddress2D_v2) \
    X(cuTexRefSetAddress2D_v3) X(cuTexRefSetAddressMode) X(cuTexRefSetAddress_v2) \
    X(cuTexRefSetArray) X(cuTexRefSetBorderColor) X(cuTexRefSetFilterMode) X(cuTexRefSetFlags) \
    X(cuTexRefSetFormat) X(cuTexRefSetMaxAnisotropy) X(cuTexRefSetMipmapFilterMode) \
    X(cuTexRefSetMipmapLevelBias) X(cuTexRefSetMipmapLevelClamp) X(cuTexRefSetMipmappedArray) \
    X(cuUserObjectCreate) X(cuUserObjectRelease) X(cuUserObjectRetain) \
    X(cuWaitExternalSemaphoresAsync)

#define CUDA_PER_THREAD(X) \
    X(cuEventRecordWithFlags, ptsz) X(cuEventRecord, ptsz) X(cuGraphInstantiateWithParams, ptsz) \
    X(cuGraphLaunch, ptsz) X(cuGraphUpload, ptsz) X(cuGraphicsMapResources, ptsz) \
    X(cuGraphicsUnmapResources, ptsz) X(cuLaunchCooperativeKernel, ptsz) \
    X(cuLaunchHostFunc, ptsz) X(cuLaunchKernelEx, ptsz) X(cuLaunchKernel, ptsz) \
    X(cuMemAllocAsync, ptsz) X(cuMemAllocFromPoolAsync, ptsz) X(cuMemBatchDecompressAsync, ptsz) \
    X(cuMemDiscardAndPrefetchBatchAsync, ptsz) X(cuMemDiscardBatchAsync, ptsz) \
    X(cuMemFreeAsync, ptsz) X(cuMemMapArrayAsync, ptsz) X(cuMemPrefetchAsync, ptsz) \
    X(cuMemPrefetchAsync_v2, ptsz) X(cuMemPrefetchBatchAsync, ptsz) X(cuMemcpy2DAsync_v2, ptsz) \
    X(cuMemcpy2DUnaligned_v2, ptds) X(cuMemcpy2D_v2, ptds) X(cuMemcpy3DAsync_v2, ptsz) \
    X(cuMemcpy3DBatchAsync, ptsz) X(cuMemcpy3DBatchAsync_v2, ptsz) X(cuMemcpy3DPeerAsync, ptsz) \
    X(cuMemcpy3DPeer, ptds) X(cuMemcpy3D_v2, ptds) X(cuMemcpyAsync, ptsz) \
    X(cuMemcpyAtoA_v2, ptds) X(cuMemcpyAtoD_v2, ptds) X(cuMemcpyAtoHAsync_v2, ptsz) \
    X(cuMemcpyAtoH_v2, ptds) X(cuMemcpyBatchAsync, ptsz) X(cuMemcpyBatchAsync_v2, ptsz) \
    X(cuMemcpyDtoA_v2, ptds) X(cuMemcpyDtoDAsync_v2, ptsz) X(cuMemcpyDtoD_v2, ptds) \
    X(cuMemcpyDtoHAsync_v2, ptsz) X(cuMemcpyDtoH_v2, ptds) X(cuMemcpyHtoAAsync_v2, ptsz) \
    X(cuMemcpyHtoA_v2, ptds) X(cuMemcpyHtoDAsync_v2, ptsz) X(cuMemcpyHtoD_v2, ptds) \
    X(cuMemcpyPeerAsync, ptsz) X(cuMemcpyPeer, ptds) X(cuMemcpy, ptds) X(cuMemsetD16Async, ptsz) \
    X(cuMemsetD16_v2, ptds) X(cuMemsetD2D16Async, ptsz) X(cuMemsetD2D16_v2, ptds) \
    X(cuMemsetD2D32Async, ptsz) X(cuMemsetD2D32_v2, ptds) X(cuMemsetD2D8Async, ptsz) \
    X(cuMemsetD2D8_v2, ptds) X(cuMemsetD32Async, ptsz) X(cuMemsetD32_v2, ptds) \
    X(cuMemsetD8Async, ptsz) X(cuMemsetD8_v2, ptds) X(cuSignalExternalSemaphoresAsync, ptsz) \
    X(cuStreamAddCallback, ptsz) X(cuStreamAttachMemAsync, ptsz) X(cuStreamBatchMemOp, ptsz) \
    X(cuStreamBatchMemOp_v2, ptsz) X(cuStreamBeginCaptureToGraph, ptsz) \
    X(cuStreamBeginCapture, ptsz) X(cuStreamBeginCapture_v2, ptsz) \
    X(cuStreamCopyAttributes, ptsz) X(cuStreamEndCapture, ptsz) X(cuStreamGetAttribute, ptsz) \
    X(cuStreamGetCaptureInfo, ptsz) X(cuStreamGetCaptureInfo_v2, ptsz) \
    X(cuStreamGetCaptureInfo_v3, ptsz) X(cuStreamGetCtx, ptsz) X(cuStreamGetCtx_v2, ptsz) \
    X(cuStreamGetDevice, ptsz) X(cuStreamGetFlags, ptsz) X(cuStreamGetId, ptsz) \
    X(cuStreamGetPriority, ptsz) X(cuStreamIsCapturing, ptsz) X(cuStreamQuery, ptsz) \
    X(cuStreamSetAttribute, ptsz) X(cuStreamSynchronize, ptsz) \
    X(cuStreamUpdateCaptureDependencies, ptsz) X(cuStreamUpdateCaptureDependencies_v2, ptsz) \
    X(cuStreamWaitEvent, ptsz) X(cuStreamWaitValue32, ptsz) X(cuStreamWaitValue32_v2, ptsz) \
    X(cuStreamWaitValue64, ptsz) X(cuStreamWaitValue64_v2, ptsz) X(cuStreamWriteValue32, ptsz) \
    X(cuStreamWriteValue32_v2, ptsz) X(cuStreamWriteValue64, ptsz) \
    X(cuStreamWriteValue64_v2, ptsz) X(cuWaitExternalSemaphoresAsync, ptsz)
/* clang-format on */

#endif
