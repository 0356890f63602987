<abi-corpus version='2.1' architecture='elf-amd-x86_64' soname='libpolygpu.so.1'>
  <elf-function-symbols>
    <elf-symbol name='pgpu_argument_buffer' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_argument_f32' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_argument_f64' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_argument_i32' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_argument_i64' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_argument_in' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_argument_inout' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_argument_list_download' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_argument_list_get_buffer' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_argument_list_release' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_argument_list_replace' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_argument_list_restore' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_argument_local' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_argument_null' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_argument_out' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_argument_struct' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_argument_surface' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_argument_tensor_map' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_argument_texture' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_argument_u32' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_argument_u64' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_argument_value' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_array_1d' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_array_2d' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_array_3d' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_array_copy' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_array_size' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_artifact_code' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_artifact_get_properties' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_artifact_is_cached' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_artifact_log' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_artifact_release' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_backend_info_release' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_backend_name' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_backend_query' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_benchmark' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_benchmark_pipeline' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_buffer_adopt' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_buffer_copy' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_buffer_copy_2d' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_buffer_create' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_buffer_create_managed' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_buffer_download' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_buffer_download_async' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_buffer_fill' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_buffer_get_native' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_buffer_release' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_buffer_size' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_buffer_upload' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_buffer_upload_async' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_buffer_view' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_buffer_view_elements' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_bundle_add' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_bundle_bytes' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_bundle_choose' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_bundle_create' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_bundle_load' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_bundle_open' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_bundle_open_memory' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_bundle_release' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_bundle_save' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_cache_clear' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_cache_info_release' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_cache_query' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_choice_release' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_compile' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_compile_kernel' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_compile_offline' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_copy_constant_memory' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_copy_texture_memory' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_device_adopt' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_device_default_stream' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_device_free_bytes' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_device_get_info' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_device_get_native' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_device_get_report' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_device_open' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_device_release' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_device_trim' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_device_wait' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_dispatcher_bind_texture' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_dispatcher_call' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_dispatcher_count' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_dispatcher_create' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_dispatcher_find' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_dispatcher_get' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_dispatcher_is_pinned' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_dispatcher_release' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_dispatcher_resolve' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_dispatcher_set_constant' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_dispatcher_specialise' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_event_create' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_event_elapsed' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_event_get_native' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_event_query' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_event_record' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_event_release' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_event_wait' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_host_buffer_create' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_host_buffer_data' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_host_buffer_release' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_host_buffer_size' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_kernel_enqueue' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_kernel_get_native' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_kernel_get_program' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_kernel_get_properties' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_kernel_occupancy' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_kernel_release' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_kernel_resident_blocks' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_kernel_run' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_kernel_suggest_block' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_language_of_path' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_last_error' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_launch_create' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_launch_get_list' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_launch_ready' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_launch_release' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_launch_run' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_program_bind_texture' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_program_get_kernel' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_program_get_native' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_program_is_cached' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_program_kernel_name' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_program_load' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_program_log' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_program_read_variable' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_program_release' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_program_set_constant' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_ready_argument_list' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_sequence_record' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_sequence_release' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_sequence_replace' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_sequence_run' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_set_error' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_status_name' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_stream_adopt' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_stream_call' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_stream_create' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_stream_create_with_priority' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_stream_follow' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_stream_get_native' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_stream_release' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_stream_wait' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_system' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_tensor_array' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_tensor_as_argument' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_tensor_create' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_tensor_export' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_tensor_export_cuda_array' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_tensor_export_legacy' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_tensor_import' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_tensor_import_cuda_array' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_tensor_import_legacy' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_tensor_release' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_texture_create' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_texture_get_native' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_texture_read' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_texture_release' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_texture_write' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_timing_release' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_type_name' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_type_size' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_version' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='../src/base/error.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <enum-decl name='pgpu_status' id='e25ca2e5'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PGPU_OK' value='0'/>
      <enumerator name='PGPU_BAD_ARGUMENT' value='1'/>
      <enumerator name='PGPU_NO_DRIVER' value='2'/>
      <enumerator name='PGPU_NO_DEVICE' value='3'/>
      <enumerator name='PGPU_UNSUPPORTED' value='4'/>
      <enumerator name='PGPU_COMPILE_FAILED' value='5'/>
      <enumerator name='PGPU_RESOURCE_LIMIT' value='6'/>
      <enumerator name='PGPU_OUT_OF_MEMORY' value='7'/>
      <enumerator name='PGPU_TIMEOUT' value='8'/>
      <enumerator name='PGPU_DEVICE_LOST' value='9'/>
      <enumerator name='PGPU_NOT_FOUND' value='10'/>
      <enumerator name='PGPU_FILE_ERROR' value='11'/>
      <enumerator name='PGPU_FORKED' value='12'/>
      <enumerator name='PGPU_DRIVER_ERROR' value='13'/>
    </enum-decl>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <class-decl name='pgpu_error' size-in-bits='256' is-struct='yes' visibility='default' id='d411d386'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='status' type-id='463a5ef9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='native_code' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='message' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='call' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='log' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='pgpu_error' type-id='d411d386' id='0abf725f'/>
    <typedef-decl name='pgpu_status' type-id='e25ca2e5' id='463a5ef9'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <qualified-type-def type-id='0abf725f' const='yes' id='f6717acf'/>
    <pointer-type-def type-id='f6717acf' size-in-bits='64' id='d9a4767f'/>
    <function-decl name='pgpu_last_error' mangled-name='pgpu_last_error' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_last_error@@POLYGPU_1.0'>
      <return type-id='d9a4767f'/>
    </function-decl>
    <function-decl name='pgpu_status_name' mangled-name='pgpu_status_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_status_name@@POLYGPU_1.0'>
      <parameter type-id='463a5ef9'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='pgpu_set_error' mangled-name='pgpu_set_error' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_set_error@@POLYGPU_1.1'>
      <parameter type-id='463a5ef9'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='463a5ef9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/compile/artifact.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='c894953d'/>
    <class-decl name='pgpu_kernel_properties' size-in-bits='384' is-struct='yes' visibility='default' id='1815ed3b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='registers' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='shared_bytes' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='constant_bytes' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='local_bytes' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='max_threads' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='parameter_count' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pgpu_artifact' type-id='0ed6ce92' id='d72efd81'/>
    <typedef-decl name='pgpu_kernel_properties' type-id='1815ed3b' id='900709c2'/>
    <qualified-type-def type-id='d72efd81' const='yes' id='3d733791'/>
    <pointer-type-def type-id='3d733791' size-in-bits='64' id='7760bb61'/>
    <qualified-type-def type-id='900709c2' const='yes' id='d418e752'/>
    <pointer-type-def type-id='d418e752' size-in-bits='64' id='5b3461e8'/>
    <pointer-type-def type-id='5b3461e8' size-in-bits='64' id='5575e466'/>
    <pointer-type-def type-id='d72efd81' size-in-bits='64' id='1a8efe10'/>
    <pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427'/>
    <function-decl name='pgpu_artifact_release' mangled-name='pgpu_artifact_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_artifact_release@@POLYGPU_1.0'>
      <parameter type-id='1a8efe10'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pgpu_artifact_is_cached' mangled-name='pgpu_artifact_is_cached' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_artifact_is_cached@@POLYGPU_1.0'>
      <parameter type-id='7760bb61'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='pgpu_artifact_log' mangled-name='pgpu_artifact_log' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_artifact_log@@POLYGPU_1.0'>
      <parameter type-id='7760bb61'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='pgpu_artifact_code' mangled-name='pgpu_artifact_code' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_artifact_code@@POLYGPU_1.1'>
      <parameter type-id='7760bb61'/>
      <parameter type-id='78c01427'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-decl name='pgpu_artifact_get_properties' mangled-name='pgpu_artifact_get_properties' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_artifact_get_properties@@POLYGPU_1.0'>
      <parameter type-id='7760bb61'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='5575e466'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <class-decl name='pgpu_artifact' is-struct='yes' visibility='default' is-declaration-only='yes' id='0ed6ce92'/>
  </abi-instr>
  <abi-instr address-size='64' path='../src/compile/cache.c' language='LANG_C11'>
    <function-decl name='pgpu_cache_clear' mangled-name='pgpu_cache_clear' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_cache_clear@@POLYGPU_1.0'>
      <return type-id='463a5ef9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/compile/cache_disk.c' language='LANG_C11'>
    <class-decl name='pgpu_cache_info' size-in-bits='320' is-struct='yes' visibility='default' id='7e175f6b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='folder' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='reason' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='entries' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='limit_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pgpu_cache_info' type-id='7e175f6b' id='d2fe8cc8'/>
    <pointer-type-def type-id='d2fe8cc8' size-in-bits='64' id='54cbffbb'/>
    <pointer-type-def type-id='54cbffbb' size-in-bits='64' id='0e235143'/>
    <function-decl name='pgpu_cache_query' mangled-name='pgpu_cache_query' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_cache_query@@POLYGPU_1.0'>
      <parameter type-id='0e235143'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_cache_info_release' mangled-name='pgpu_cache_info_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_cache_info_release@@POLYGPU_1.0'>
      <parameter type-id='54cbffbb'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/core/array.c' language='LANG_C11'>
    <enum-decl name='pgpu_type' id='edf6ac2b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PGPU_UNTYPED' value='0'/>
      <enumerator name='PGPU_BOOL' value='1'/>
      <enumerator name='PGPU_I8' value='2'/>
      <enumerator name='PGPU_I16' value='3'/>
      <enumerator name='PGPU_I32' value='4'/>
      <enumerator name='PGPU_I64' value='5'/>
      <enumerator name='PGPU_U8' value='6'/>
      <enumerator name='PGPU_U16' value='7'/>
      <enumerator name='PGPU_U32' value='8'/>
      <enumerator name='PGPU_U64' value='9'/>
      <enumerator name='PGPU_F16' value='10'/>
      <enumerator name='PGPU_BF16' value='11'/>
      <enumerator name='PGPU_F32' value='12'/>
      <enumerator name='PGPU_F64' value='13'/>
      <enumerator name='PGPU_C64' value='14'/>
      <enumerator name='PGPU_C128' value='15'/>
    </enum-decl>
    <array-type-def dimensions='1' type-id='9da381c4' size-in-bits='512' id='e9d3a943'>
      <subrange length='8' type-id='f0981eeb' id='56e0c0b1'/>
    </array-type-def>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
    <class-decl name='pgpu_array' size-in-bits='1344' is-struct='yes' visibility='default' id='7786eabd'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='host' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='buffer' type-id='78e8f9e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='offset' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='type' type-id='c57d67d7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='lanes' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='dimensions' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='shape' type-id='c5d13f42' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='strides' type-id='e9d3a943' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
    <typedef-decl name='__uint32_t' type-id='f0981eec' id='62f1140c'/>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='pgpu_array' type-id='7786eabd' id='ff82ed6c'/>
    <typedef-decl name='pgpu_buffer' type-id='608c1afa' id='4fa6be25'/>
    <typedef-decl name='pgpu_type' type-id='edf6ac2b' id='c57d67d7'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='512' id='c5d13f42'>
      <subrange length='8' type-id='f0981eeb' id='56e0c0b1'/>
    </array-type-def>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eec'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <qualified-type-def type-id='ff82ed6c' const='yes' id='d1e6addc'/>
    <pointer-type-def type-id='d1e6addc' size-in-bits='64' id='6423da42'/>
    <pointer-type-def type-id='4fa6be25' size-in-bits='64' id='78e8f9e8'/>
    <pointer-type-def type-id='9c313c2d' size-in-bits='64' id='5d6479ae'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='pgpu_type_size' mangled-name='pgpu_type_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_type_size@@POLYGPU_1.0'>
      <parameter type-id='c57d67d7'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='pgpu_type_name' mangled-name='pgpu_type_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_type_name@@POLYGPU_1.0'>
      <parameter type-id='c57d67d7'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='pgpu_array_1d' mangled-name='pgpu_array_1d' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_array_1d@@POLYGPU_1.0'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='c57d67d7'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='ff82ed6c'/>
    </function-decl>
    <function-decl name='pgpu_array_2d' mangled-name='pgpu_array_2d' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_array_2d@@POLYGPU_1.0'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='c57d67d7'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='ff82ed6c'/>
    </function-decl>
    <function-decl name='pgpu_array_3d' mangled-name='pgpu_array_3d' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_array_3d@@POLYGPU_1.0'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='c57d67d7'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='ff82ed6c'/>
    </function-decl>
    <function-decl name='pgpu_array_size' mangled-name='pgpu_array_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_array_size@@POLYGPU_1.0'>
      <parameter type-id='6423da42'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <class-decl name='pgpu_buffer' is-struct='yes' visibility='default' is-declaration-only='yes' id='608c1afa'/>
  </abi-instr>
  <abi-instr address-size='64' path='../src/core/language.c' language='LANG_C11'>
    <enum-decl name='pgpu_language' id='8ce38da5'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PGPU_LANGUAGE_DEFAULT' value='0'/>
      <enumerator name='PGPU_LANGUAGE_CUDA' value='1'/>
      <enumerator name='PGPU_LANGUAGE_HIP' value='2'/>
      <enumerator name='PGPU_LANGUAGE_OPENCL' value='3'/>
      <enumerator name='PGPU_LANGUAGE_PORTABLE' value='4'/>
    </enum-decl>
    <typedef-decl name='pgpu_language' type-id='8ce38da5' id='caf58b31'/>
    <function-decl name='pgpu_language_of_path' mangled-name='pgpu_language_of_path' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_language_of_path@@POLYGPU_1.0'>
      <parameter type-id='80f4b756'/>
      <return type-id='caf58b31'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/core/version.c' language='LANG_C11'>
    <function-decl name='pgpu_version' mangled-name='pgpu_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_version@@POLYGPU_1.0'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='pgpu_system' mangled-name='pgpu_system' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_system@@POLYGPU_1.0'>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/device/array_copy.c' language='LANG_C11'>
    <typedef-decl name='pgpu_stream' type-id='563a6160' id='065ea3cf'/>
    <pointer-type-def type-id='065ea3cf' size-in-bits='64' id='a2e88a66'/>
    <class-decl name='pgpu_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='563a6160'/>
    <function-decl name='pgpu_array_copy' mangled-name='pgpu_array_copy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_array_copy@@POLYGPU_1.0'>
      <parameter type-id='6423da42'/>
      <parameter type-id='6423da42'/>
      <parameter type-id='a2e88a66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/device/buffer.c' language='LANG_C11'>
    <typedef-decl name='pgpu_device' type-id='b4e7f72a' id='8ff17f25'/>
    <qualified-type-def type-id='4fa6be25' const='yes' id='0d3b94d5'/>
    <pointer-type-def type-id='0d3b94d5' size-in-bits='64' id='d3cb8d6d'/>
    <pointer-type-def type-id='78e8f9e8' size-in-bits='64' id='18c12c66'/>
    <pointer-type-def type-id='8ff17f25' size-in-bits='64' id='ebba4548'/>
    <pointer-type-def type-id='eaa32e2f' size-in-bits='64' id='63e171df'/>
    <class-decl name='pgpu_device' is-struct='yes' visibility='default' is-declaration-only='yes' id='b4e7f72a'/>
    <function-decl name='pgpu_buffer_create' mangled-name='pgpu_buffer_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_buffer_create@@POLYGPU_1.0'>
      <parameter type-id='ebba4548'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='18c12c66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_buffer_create_managed' mangled-name='pgpu_buffer_create_managed' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_buffer_create_managed@@POLYGPU_1.1'>
      <parameter type-id='ebba4548'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='18c12c66'/>
      <parameter type-id='63e171df'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_buffer_adopt' mangled-name='pgpu_buffer_adopt' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_buffer_adopt@@POLYGPU_1.0'>
      <parameter type-id='ebba4548'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='18c12c66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_buffer_view' mangled-name='pgpu_buffer_view' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_buffer_view@@POLYGPU_1.0'>
      <parameter type-id='78e8f9e8'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='18c12c66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_buffer_view_elements' mangled-name='pgpu_buffer_view_elements' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_buffer_view_elements@@POLYGPU_1.0'>
      <parameter type-id='78e8f9e8'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='18c12c66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_buffer_release' mangled-name='pgpu_buffer_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_buffer_release@@POLYGPU_1.0'>
      <parameter type-id='78e8f9e8'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pgpu_buffer_size' mangled-name='pgpu_buffer_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_buffer_size@@POLYGPU_1.0'>
      <parameter type-id='d3cb8d6d'/>
      <return type-id='9c313c2d'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/device/copy.c' language='LANG_C11'>
    <class-decl name='pgpu_rows' size-in-bits='256' is-struct='yes' visibility='default' id='1674d255'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='buffer' type-id='78e8f9e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='host' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='offset' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='pitch' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pgpu_rows' type-id='1674d255' id='bab5cc8a'/>
    <qualified-type-def type-id='bab5cc8a' const='yes' id='0e1c25da'/>
    <pointer-type-def type-id='0e1c25da' size-in-bits='64' id='264fb8d0'/>
    <function-decl name='pgpu_buffer_copy_2d' mangled-name='pgpu_buffer_copy_2d' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_buffer_copy_2d@@POLYGPU_1.0'>
      <parameter type-id='264fb8d0'/>
      <parameter type-id='264fb8d0'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='a2e88a66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_buffer_upload' mangled-name='pgpu_buffer_upload' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_buffer_upload@@POLYGPU_1.0'>
      <parameter type-id='78e8f9e8'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='a2e88a66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_buffer_download' mangled-name='pgpu_buffer_download' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_buffer_download@@POLYGPU_1.0'>
      <parameter type-id='78e8f9e8'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='a2e88a66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_buffer_copy' mangled-name='pgpu_buffer_copy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_buffer_copy@@POLYGPU_1.0'>
      <parameter type-id='78e8f9e8'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='78e8f9e8'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='a2e88a66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_buffer_fill' mangled-name='pgpu_buffer_fill' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_buffer_fill@@POLYGPU_1.0'>
      <parameter type-id='78e8f9e8'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a2e88a66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/device/device.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='1024' id='e3204322'>
      <subrange length='128' type-id='f0981eeb' id='1eb1687a'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='2048' id='d1617432'>
      <subrange length='256' type-id='f0981eeb' id='36e5b9fa'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='256' id='16dc656a'>
      <subrange length='32' type-id='f0981eeb' id='ae5bde82'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='9da381c4' size-in-bits='192' id='e9ef7fc0'>
      <subrange length='3' type-id='f0981eeb' id='56f209d2'/>
    </array-type-def>
    <array-type-def dimensions='2' type-id='9da381c4' size-in-bits='576' id='aa1f84f1'>
      <subrange length='3' type-id='f0981eeb' id='56f209d2'/>
      <subrange length='3' type-id='f0981eeb' id='56f209d2'/>
    </array-type-def>
    <class-decl name='pgpu_device_info' size-in-bits='6208' is-struct='yes' visibility='default' id='2a24fb1b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='spec' type-id='16dc656a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='name' type-id='d1617432' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2304'>
        <var-decl name='platform' type-id='e3204322' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3328'>
        <var-decl name='architecture' type-id='e3204322' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4352'>
        <var-decl name='backend' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4416'>
        <var-decl name='features' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4480'>
        <var-decl name='index' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4544'>
        <var-decl name='memory_bytes' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4608'>
        <var-decl name='max_buffer_bytes' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4672'>
        <var-decl name='compute_units' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4736'>
        <var-decl name='warp_size' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4800'>
        <var-decl name='max_threads_per_block' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4864'>
        <var-decl name='max_threads_per_unit' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4928'>
        <var-decl name='max_block' type-id='e9ef7fc0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5120'>
        <var-decl name='max_grid' type-id='e9ef7fc0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5312'>
        <var-decl name='max_threads_per_axis' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5376'>
        <var-decl name='max_shared_bytes' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5440'>
        <var-decl name='max_constant_bytes' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='5504'>
        <var-decl name='max_texture' type-id='aa1f84f1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6080'>
        <var-decl name='view_alignment' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='6144'>
        <var-decl name='compiles_offline' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pgpu_report' size-in-bits='576' is-struct='yes' visibility='default' id='248e48fa'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='check' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='message' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='kernel' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='block' type-id='6f7eb9e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='thread' type-id='6f7eb9e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='file' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='other_file' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='line' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='544'>
        <var-decl name='other_line' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pgpu_device_info' type-id='2a24fb1b' id='6382154e'/>
    <typedef-decl name='pgpu_report' type-id='248e48fa' id='a56062f1'/>
    <array-type-def dimensions='1' type-id='8f92235e' size-in-bits='96' id='6f7eb9e8'>
      <subrange length='3' type-id='f0981eeb' id='56f209d2'/>
    </array-type-def>
    <qualified-type-def type-id='8ff17f25' const='yes' id='dff52c35'/>
    <pointer-type-def type-id='dff52c35' size-in-bits='64' id='adf474cd'/>
    <qualified-type-def type-id='6382154e' const='yes' id='eec4101e'/>
    <pointer-type-def type-id='eec4101e' size-in-bits='64' id='12a581dc'/>
    <qualified-type-def type-id='a56062f1' const='yes' id='08c08e21'/>
    <pointer-type-def type-id='08c08e21' size-in-bits='64' id='d21f9b51'/>
    <function-decl name='pgpu_device_release' mangled-name='pgpu_device_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_device_release@@POLYGPU_1.0'>
      <parameter type-id='ebba4548'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pgpu_device_get_info' mangled-name='pgpu_device_get_info' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_device_get_info@@POLYGPU_1.0'>
      <parameter type-id='adf474cd'/>
      <return type-id='12a581dc'/>
    </function-decl>
    <function-decl name='pgpu_device_get_report' mangled-name='pgpu_device_get_report' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_device_get_report@@POLYGPU_1.1'>
      <parameter type-id='adf474cd'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='d21f9b51'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/device/event.c' language='LANG_C11'>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <typedef-decl name='pgpu_event' type-id='7909f8c8' id='7070aa2d'/>
    <pointer-type-def type-id='c894953d' size-in-bits='64' id='d8e6b335'/>
    <pointer-type-def type-id='a0eb0f08' size-in-bits='64' id='7408d286'/>
    <pointer-type-def type-id='7070aa2d' size-in-bits='64' id='debbf21e'/>
    <pointer-type-def type-id='debbf21e' size-in-bits='64' id='d5de47dc'/>
    <class-decl name='pgpu_event' is-struct='yes' visibility='default' is-declaration-only='yes' id='7909f8c8'/>
    <function-decl name='pgpu_event_create' mangled-name='pgpu_event_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_event_create@@POLYGPU_1.0'>
      <parameter type-id='ebba4548'/>
      <parameter type-id='d5de47dc'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_event_release' mangled-name='pgpu_event_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_event_release@@POLYGPU_1.0'>
      <parameter type-id='debbf21e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pgpu_event_record' mangled-name='pgpu_event_record' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_event_record@@POLYGPU_1.0'>
      <parameter type-id='debbf21e'/>
      <parameter type-id='a2e88a66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_stream_follow' mangled-name='pgpu_stream_follow' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_stream_follow@@POLYGPU_1.0'>
      <parameter type-id='a2e88a66'/>
      <parameter type-id='debbf21e'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_event_query' mangled-name='pgpu_event_query' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_event_query@@POLYGPU_1.0'>
      <parameter type-id='debbf21e'/>
      <parameter type-id='d8e6b335'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_event_wait' mangled-name='pgpu_event_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_event_wait@@POLYGPU_1.0'>
      <parameter type-id='debbf21e'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_event_elapsed' mangled-name='pgpu_event_elapsed' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_event_elapsed@@POLYGPU_1.0'>
      <parameter type-id='debbf21e'/>
      <parameter type-id='debbf21e'/>
      <parameter type-id='7408d286'/>
      <return type-id='463a5ef9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/device/pinned.c' language='LANG_C11'>
    <typedef-decl name='pgpu_host_buffer' type-id='7f8017cd' id='63d9b93c'/>
    <qualified-type-def type-id='63d9b93c' const='yes' id='0ef873ec'/>
    <pointer-type-def type-id='0ef873ec' size-in-bits='64' id='571e40b2'/>
    <pointer-type-def type-id='63d9b93c' size-in-bits='64' id='0b2330dd'/>
    <pointer-type-def type-id='0b2330dd' size-in-bits='64' id='7f6614d5'/>
    <class-decl name='pgpu_host_buffer' is-struct='yes' visibility='default' is-declaration-only='yes' id='7f8017cd'/>
    <function-decl name='pgpu_host_buffer_create' mangled-name='pgpu_host_buffer_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_host_buffer_create@@POLYGPU_1.0'>
      <parameter type-id='ebba4548'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='7f6614d5'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_host_buffer_release' mangled-name='pgpu_host_buffer_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_host_buffer_release@@POLYGPU_1.0'>
      <parameter type-id='0b2330dd'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pgpu_host_buffer_data' mangled-name='pgpu_host_buffer_data' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_host_buffer_data@@POLYGPU_1.0'>
      <parameter type-id='571e40b2'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-decl name='pgpu_host_buffer_size' mangled-name='pgpu_host_buffer_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_host_buffer_size@@POLYGPU_1.0'>
      <parameter type-id='571e40b2'/>
      <return type-id='9c313c2d'/>
    </function-decl>
    <function-decl name='pgpu_buffer_upload_async' mangled-name='pgpu_buffer_upload_async' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_buffer_upload_async@@POLYGPU_1.0'>
      <parameter type-id='78e8f9e8'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='0b2330dd'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='a2e88a66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_buffer_download_async' mangled-name='pgpu_buffer_download_async' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_buffer_download_async@@POLYGPU_1.0'>
      <parameter type-id='78e8f9e8'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='0b2330dd'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='a2e88a66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/device/pool.c' language='LANG_C11'>
    <pointer-type-def type-id='9da381c4' size-in-bits='64' id='cb785ebf'/>
    <function-decl name='pgpu_device_trim' mangled-name='pgpu_device_trim' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_device_trim@@POLYGPU_1.0'>
      <parameter type-id='ebba4548'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_device_free_bytes' mangled-name='pgpu_device_free_bytes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_device_free_bytes@@POLYGPU_1.1'>
      <parameter type-id='ebba4548'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='463a5ef9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/device/stream.c' language='LANG_C11'>
    <typedef-decl name='pgpu_callback' type-id='c5c76c9c' id='d8cfc2f8'/>
    <pointer-type-def type-id='d8cfc2f8' size-in-bits='64' id='3f1dfdcb'/>
    <pointer-type-def type-id='a2e88a66' size-in-bits='64' id='c011b5a4'/>
    <function-decl name='pgpu_stream_create_with_priority' mangled-name='pgpu_stream_create_with_priority' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_stream_create_with_priority@@POLYGPU_1.1'>
      <parameter type-id='ebba4548'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='c011b5a4'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_stream_create' mangled-name='pgpu_stream_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_stream_create@@POLYGPU_1.0'>
      <parameter type-id='ebba4548'/>
      <parameter type-id='c011b5a4'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_stream_adopt' mangled-name='pgpu_stream_adopt' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_stream_adopt@@POLYGPU_1.0'>
      <parameter type-id='ebba4548'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='c011b5a4'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_device_default_stream' mangled-name='pgpu_device_default_stream' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_device_default_stream@@POLYGPU_1.0'>
      <parameter type-id='ebba4548'/>
      <return type-id='a2e88a66'/>
    </function-decl>
    <function-decl name='pgpu_stream_release' mangled-name='pgpu_stream_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_stream_release@@POLYGPU_1.0'>
      <parameter type-id='a2e88a66'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pgpu_stream_wait' mangled-name='pgpu_stream_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_stream_wait@@POLYGPU_1.0'>
      <parameter type-id='a2e88a66'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_stream_call' mangled-name='pgpu_stream_call' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_stream_call@@POLYGPU_1.1'>
      <parameter type-id='a2e88a66'/>
      <parameter type-id='3f1dfdcb'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_device_wait' mangled-name='pgpu_device_wait' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_device_wait@@POLYGPU_1.0'>
      <parameter type-id='ebba4548'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-type size-in-bits='64' id='c5c76c9c'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='../src/device/texture.c' language='LANG_C11'>
    <enum-decl name='pgpu_address' id='fda12301'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PGPU_ADDRESS_DEFAULT' value='0'/>
      <enumerator name='PGPU_ADDRESS_BORDER' value='1'/>
      <enumerator name='PGPU_ADDRESS_CLAMP' value='2'/>
      <enumerator name='PGPU_ADDRESS_MIRROR' value='3'/>
      <enumerator name='PGPU_ADDRESS_WRAP' value='4'/>
    </enum-decl>
    <enum-decl name='pgpu_filter' id='4afb0d9d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PGPU_FILTER_POINT' value='0'/>
      <enumerator name='PGPU_FILTER_LINEAR' value='1'/>
    </enum-decl>
    <array-type-def dimensions='1' type-id='d39f32ed' size-in-bits='96' alignment-in-bits='32' id='4ceb5329'>
      <subrange length='3' type-id='f0981eeb' id='56f209d2'/>
    </array-type-def>
    <class-decl name='pgpu_texture_options' size-in-bits='192' is-struct='yes' visibility='default' id='f4cf15d2'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='filter' type-id='d2f16d09' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='address' type-id='4ceb5329' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pgpu_address' type-id='fda12301' id='d39f32ed'/>
    <typedef-decl name='pgpu_filter' type-id='4afb0d9d' id='d2f16d09'/>
    <typedef-decl name='pgpu_texture' type-id='7095ce9b' id='2f896b6e'/>
    <typedef-decl name='pgpu_texture_options' type-id='f4cf15d2' id='9b435577'/>
    <qualified-type-def type-id='9b435577' const='yes' id='d90517a7'/>
    <pointer-type-def type-id='d90517a7' size-in-bits='64' id='300412f7'/>
    <pointer-type-def type-id='2f896b6e' size-in-bits='64' id='3d19e59b'/>
    <pointer-type-def type-id='3d19e59b' size-in-bits='64' id='e0c495a3'/>
    <class-decl name='pgpu_texture' is-struct='yes' visibility='default' is-declaration-only='yes' id='7095ce9b'/>
    <function-decl name='pgpu_texture_create' mangled-name='pgpu_texture_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_texture_create@@POLYGPU_1.0'>
      <parameter type-id='ebba4548'/>
      <parameter type-id='6423da42'/>
      <parameter type-id='300412f7'/>
      <parameter type-id='a2e88a66'/>
      <parameter type-id='e0c495a3'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_texture_release' mangled-name='pgpu_texture_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_texture_release@@POLYGPU_1.0'>
      <parameter type-id='3d19e59b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pgpu_texture_write' mangled-name='pgpu_texture_write' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_texture_write@@POLYGPU_1.0'>
      <parameter type-id='3d19e59b'/>
      <parameter type-id='6423da42'/>
      <parameter type-id='a2e88a66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_texture_read' mangled-name='pgpu_texture_read' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_texture_read@@POLYGPU_1.1'>
      <parameter type-id='3d19e59b'/>
      <parameter type-id='6423da42'/>
      <parameter type-id='a2e88a66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/dispatch/call.c' language='LANG_C11'>
    <typedef-decl name='pgpu_dispatcher' type-id='8b300435' id='2c9e0216'/>
    <pointer-type-def type-id='2c9e0216' size-in-bits='64' id='28176d05'/>
    <function-decl name='pgpu_dispatcher_call' mangled-name='pgpu_dispatcher_call' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_dispatcher_call@@POLYGPU_1.0'>
      <parameter type-id='28176d05'/>
      <parameter type-id='fed05462'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='617cde55'/>
      <parameter type-id='a2e88a66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <class-decl name='pgpu_dispatcher' is-struct='yes' visibility='default' is-declaration-only='yes' id='8b300435'/>
  </abi-instr>
  <abi-instr address-size='64' path='../src/dispatch/dispatcher.c' language='LANG_C11'>
    <enum-decl name='pgpu_form' id='0e77d081'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PGPU_FORM_SCALAR' value='0'/>
      <enumerator name='PGPU_FORM_CONTIGUOUS' value='1'/>
      <enumerator name='PGPU_FORM_STRIDED' value='2'/>
      <enumerator name='PGPU_FORM_TEXTURE' value='3'/>
    </enum-decl>
    <class-decl name='pgpu_dispatcher_options' size-in-bits='320' is-struct='yes' visibility='default' id='7ca4b990'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='reserved' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='compile' type-id='729588b9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='names' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='signatures' type-id='4c1a960b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='signature_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pgpu_parameter' size-in-bits='128' is-struct='yes' visibility='default' id='481819ef'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='type' type-id='c57d67d7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='lanes' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='dimensions' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='form' type-id='cf8bda15' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pgpu_signature' size-in-bits='192' is-struct='yes' visibility='default' id='484abe4a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='text' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='parameters' type-id='428e67bc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pgpu_specialisation' size-in-bits='320' is-struct='yes' visibility='default' id='bbf737e4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='signature' type-id='cd733a33' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='program' type-id='ca936d0a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='properties' type-id='5b3461e8' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pgpu_dispatcher_options' type-id='7ca4b990' id='2e92888f'/>
    <typedef-decl name='pgpu_form' type-id='0e77d081' id='cf8bda15'/>
    <typedef-decl name='pgpu_parameter' type-id='481819ef' id='f9fcf82e'/>
    <typedef-decl name='pgpu_signature' type-id='484abe4a' id='cd733a33'/>
    <typedef-decl name='pgpu_specialisation' type-id='bbf737e4' id='77ed3303'/>
    <qualified-type-def type-id='2c9e0216' const='yes' id='58412046'/>
    <pointer-type-def type-id='58412046' size-in-bits='64' id='5a860a04'/>
    <qualified-type-def type-id='2e92888f' const='yes' id='a0e2e43f'/>
    <pointer-type-def type-id='a0e2e43f' size-in-bits='64' id='5a2d0d0f'/>
    <qualified-type-def type-id='f9fcf82e' const='yes' id='4256befe'/>
    <pointer-type-def type-id='4256befe' size-in-bits='64' id='428e67bc'/>
    <qualified-type-def type-id='cd733a33' const='yes' id='d9a7c483'/>
    <pointer-type-def type-id='d9a7c483' size-in-bits='64' id='4c1a960b'/>
    <qualified-type-def type-id='77ed3303' const='yes' id='62298733'/>
    <pointer-type-def type-id='62298733' size-in-bits='64' id='a05fac5b'/>
    <pointer-type-def type-id='a05fac5b' size-in-bits='64' id='e79c75e3'/>
    <pointer-type-def type-id='28176d05' size-in-bits='64' id='4be0e0fd'/>
    <function-decl name='pgpu_dispatcher_create' mangled-name='pgpu_dispatcher_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_dispatcher_create@@POLYGPU_1.0'>
      <parameter type-id='ebba4548'/>
      <parameter type-id='5a2d0d0f'/>
      <parameter type-id='4be0e0fd'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_dispatcher_release' mangled-name='pgpu_dispatcher_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_dispatcher_release@@POLYGPU_1.0'>
      <parameter type-id='28176d05'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pgpu_dispatcher_resolve' mangled-name='pgpu_dispatcher_resolve' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_dispatcher_resolve@@POLYGPU_1.0'>
      <parameter type-id='28176d05'/>
      <parameter type-id='fed05462'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='e79c75e3'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_dispatcher_find' mangled-name='pgpu_dispatcher_find' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_dispatcher_find@@POLYGPU_1.0'>
      <parameter type-id='28176d05'/>
      <parameter type-id='4c1a960b'/>
      <parameter type-id='e79c75e3'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_dispatcher_count' mangled-name='pgpu_dispatcher_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_dispatcher_count@@POLYGPU_1.0'>
      <parameter type-id='28176d05'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='pgpu_dispatcher_get' mangled-name='pgpu_dispatcher_get' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_dispatcher_get@@POLYGPU_1.0'>
      <parameter type-id='28176d05'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='a05fac5b'/>
    </function-decl>
    <function-decl name='pgpu_dispatcher_is_pinned' mangled-name='pgpu_dispatcher_is_pinned' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_dispatcher_is_pinned@@POLYGPU_1.0'>
      <parameter type-id='5a860a04'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='pgpu_dispatcher_specialise' mangled-name='pgpu_dispatcher_specialise' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_dispatcher_specialise@@POLYGPU_1.0'>
      <parameter type-id='28176d05'/>
      <parameter type-id='fed05462'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4be0e0fd'/>
      <return type-id='463a5ef9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/dispatch/named.c' language='LANG_C11'>
    <function-decl name='pgpu_dispatcher_set_constant' mangled-name='pgpu_dispatcher_set_constant' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_dispatcher_set_constant@@POLYGPU_1.1'>
      <parameter type-id='28176d05'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='6423da42'/>
      <parameter type-id='a2e88a66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_dispatcher_bind_texture' mangled-name='pgpu_dispatcher_bind_texture' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_dispatcher_bind_texture@@POLYGPU_1.1'>
      <parameter type-id='28176d05'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='3d19e59b'/>
      <parameter type-id='a2e88a66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/interop/cuda_array.c' language='LANG_C11'>
    <class-decl name='pgpu_cuda_array' size-in-bits='512' is-struct='yes' visibility='default' id='5bfe4339'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='version' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='dimensions' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='typestr' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='shape' type-id='505bed1a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='strides' type-id='505bed1a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='mask' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='stream' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pgpu_cuda_array' type-id='5bfe4339' id='46eaed32'/>
    <typedef-decl name='pgpu_tensor' type-id='e09fd689' id='ba44e9d6'/>
    <qualified-type-def type-id='9da381c4' const='yes' id='f07b7694'/>
    <pointer-type-def type-id='f07b7694' size-in-bits='64' id='505bed1a'/>
    <qualified-type-def type-id='46eaed32' const='yes' id='3d50ee02'/>
    <pointer-type-def type-id='3d50ee02' size-in-bits='64' id='ae66e8f8'/>
    <pointer-type-def type-id='46eaed32' size-in-bits='64' id='d8620921'/>
    <pointer-type-def type-id='ba44e9d6' size-in-bits='64' id='11ab10d1'/>
    <pointer-type-def type-id='11ab10d1' size-in-bits='64' id='cb4bbb21'/>
    <function-decl name='pgpu_tensor_import_cuda_array' mangled-name='pgpu_tensor_import_cuda_array' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_tensor_import_cuda_array@@POLYGPU_1.0'>
      <parameter type-id='ebba4548'/>
      <parameter type-id='ae66e8f8'/>
      <parameter type-id='a2e88a66'/>
      <parameter type-id='cb4bbb21'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_tensor_export_cuda_array' mangled-name='pgpu_tensor_export_cuda_array' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_tensor_export_cuda_array@@POLYGPU_1.0'>
      <parameter type-id='11ab10d1'/>
      <parameter type-id='a2e88a66'/>
      <parameter type-id='d8620921'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <class-decl name='pgpu_tensor' is-struct='yes' visibility='default' is-declaration-only='yes' id='e09fd689'/>
  </abi-instr>
  <abi-instr address-size='64' path='../src/interop/dlpack.c' language='LANG_C11'>
    <pointer-type-def type-id='4572a18f' size-in-bits='64' id='3cfca5d7'/>
    <pointer-type-def type-id='3cfca5d7' size-in-bits='64' id='feb94d47'/>
    <pointer-type-def type-id='9089c088' size-in-bits='64' id='2e154b9e'/>
    <pointer-type-def type-id='2e154b9e' size-in-bits='64' id='3f862c5c'/>
    <class-decl name='DLManagedTensor' is-struct='yes' visibility='default' is-declaration-only='yes' id='4572a18f'/>
    <class-decl name='DLManagedTensorVersioned' is-struct='yes' visibility='default' is-declaration-only='yes' id='9089c088'/>
    <function-decl name='pgpu_tensor_import' mangled-name='pgpu_tensor_import' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_tensor_import@@POLYGPU_1.0'>
      <parameter type-id='ebba4548'/>
      <parameter type-id='2e154b9e'/>
      <parameter type-id='cb4bbb21'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_tensor_import_legacy' mangled-name='pgpu_tensor_import_legacy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_tensor_import_legacy@@POLYGPU_1.0'>
      <parameter type-id='ebba4548'/>
      <parameter type-id='3cfca5d7'/>
      <parameter type-id='cb4bbb21'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_tensor_export' mangled-name='pgpu_tensor_export' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_tensor_export@@POLYGPU_1.0'>
      <parameter type-id='11ab10d1'/>
      <parameter type-id='3f862c5c'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_tensor_export_legacy' mangled-name='pgpu_tensor_export_legacy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_tensor_export_legacy@@POLYGPU_1.0'>
      <parameter type-id='11ab10d1'/>
      <parameter type-id='feb94d47'/>
      <return type-id='463a5ef9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/interop/native.c' language='LANG_C11'>
    <typedef-decl name='pgpu_program' type-id='8139299c' id='7dfb8821'/>
    <pointer-type-def type-id='7dfb8821' size-in-bits='64' id='ca936d0a'/>
    <class-decl name='pgpu_program' is-struct='yes' visibility='default' is-declaration-only='yes' id='8139299c'/>
    <function-decl name='pgpu_device_get_native' mangled-name='pgpu_device_get_native' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_device_get_native@@POLYGPU_1.0'>
      <parameter type-id='ebba4548'/>
      <parameter type-id='63e171df'/>
      <parameter type-id='63e171df'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_stream_get_native' mangled-name='pgpu_stream_get_native' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_stream_get_native@@POLYGPU_1.0'>
      <parameter type-id='ebba4548'/>
      <parameter type-id='a2e88a66'/>
      <parameter type-id='63e171df'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_event_get_native' mangled-name='pgpu_event_get_native' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_event_get_native@@POLYGPU_1.0'>
      <parameter type-id='debbf21e'/>
      <parameter type-id='63e171df'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_buffer_get_native' mangled-name='pgpu_buffer_get_native' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_buffer_get_native@@POLYGPU_1.0'>
      <parameter type-id='78e8f9e8'/>
      <parameter type-id='63e171df'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_program_get_native' mangled-name='pgpu_program_get_native' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_program_get_native@@POLYGPU_1.1'>
      <parameter type-id='ca936d0a'/>
      <parameter type-id='63e171df'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_texture_get_native' mangled-name='pgpu_texture_get_native' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_texture_get_native@@POLYGPU_1.1'>
      <parameter type-id='3d19e59b'/>
      <parameter type-id='63e171df'/>
      <parameter type-id='63e171df'/>
      <parameter type-id='63e171df'/>
      <return type-id='463a5ef9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/interop/tensor.c' language='LANG_C11'>
    <enum-decl name='pgpu_argument_kind' id='6df7482b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PGPU_ARGUMENT_VALUE' value='1'/>
      <enumerator name='PGPU_ARGUMENT_IN' value='2'/>
      <enumerator name='PGPU_ARGUMENT_OUT' value='3'/>
      <enumerator name='PGPU_ARGUMENT_INOUT' value='4'/>
      <enumerator name='PGPU_ARGUMENT_BUFFER' value='5'/>
      <enumerator name='PGPU_ARGUMENT_TEXTURE' value='6'/>
      <enumerator name='PGPU_ARGUMENT_LOCAL' value='7'/>
      <enumerator name='PGPU_ARGUMENT_SURFACE' value='8'/>
      <enumerator name='PGPU_ARGUMENT_TENSOR_MAP' value='9'/>
    </enum-decl>
    <class-decl name='pgpu_argument' size-in-bits='1664' is-struct='yes' visibility='default' id='b3c85d4f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='c0060d77' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='reserved' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='array' type-id='ff82ed6c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='texture' type-id='3d19e59b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='tensor' type-id='11ab10d1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='value' type-id='92a46553' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pgpu_argument' type-id='b3c85d4f' id='b3fac02c'/>
    <typedef-decl name='pgpu_argument_kind' type-id='6df7482b' id='c0060d77'/>
    <type-decl name='unsigned char' size-in-bits='8' id='002ac4a6'/>
    <array-type-def dimensions='1' type-id='002ac4a6' size-in-bits='128' id='92a46553'>
      <subrange length='16' type-id='f0981eeb' id='848d0938'/>
    </array-type-def>
    <qualified-type-def type-id='ba44e9d6' const='yes' id='00531266'/>
    <pointer-type-def type-id='00531266' size-in-bits='64' id='cec5cda4'/>
    <pointer-type-def type-id='b3fac02c' size-in-bits='64' id='2799d977'/>
    <function-decl name='pgpu_tensor_create' mangled-name='pgpu_tensor_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_tensor_create@@POLYGPU_1.0'>
      <parameter type-id='6423da42'/>
      <parameter type-id='cb4bbb21'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_tensor_release' mangled-name='pgpu_tensor_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_tensor_release@@POLYGPU_1.0'>
      <parameter type-id='11ab10d1'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pgpu_tensor_array' mangled-name='pgpu_tensor_array' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_tensor_array@@POLYGPU_1.0'>
      <parameter type-id='cec5cda4'/>
      <return type-id='6423da42'/>
    </function-decl>
    <function-decl name='pgpu_tensor_as_argument' mangled-name='pgpu_tensor_as_argument' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_tensor_as_argument@@POLYGPU_1.0'>
      <parameter type-id='11ab10d1'/>
      <parameter type-id='c0060d77'/>
      <parameter type-id='2799d977'/>
      <return type-id='463a5ef9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/launch/argument.c' language='LANG_C11'>
    <type-decl name='float' size-in-bits='32' id='a6c45d85'/>
    <class-decl name='pgpu_buffer' is-struct='yes' visibility='default' is-declaration-only='yes' id='608c1afb'/>
    <class-decl name='pgpu_tensor' is-struct='yes' visibility='default' is-declaration-only='yes' id='e09fd68a'/>
    <class-decl name='pgpu_texture' is-struct='yes' visibility='default' is-declaration-only='yes' id='7095ce9c'/>
    <function-decl name='pgpu_argument_i32' mangled-name='pgpu_argument_i32' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_argument_i32@@POLYGPU_1.0'>
      <parameter type-id='3ff5601b'/>
      <return type-id='b3fac02c'/>
    </function-decl>
    <function-decl name='pgpu_argument_u32' mangled-name='pgpu_argument_u32' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_argument_u32@@POLYGPU_1.0'>
      <parameter type-id='8f92235e'/>
      <return type-id='b3fac02c'/>
    </function-decl>
    <function-decl name='pgpu_argument_i64' mangled-name='pgpu_argument_i64' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_argument_i64@@POLYGPU_1.0'>
      <parameter type-id='9da381c4'/>
      <return type-id='b3fac02c'/>
    </function-decl>
    <function-decl name='pgpu_argument_u64' mangled-name='pgpu_argument_u64' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_argument_u64@@POLYGPU_1.0'>
      <parameter type-id='9c313c2d'/>
      <return type-id='b3fac02c'/>
    </function-decl>
    <function-decl name='pgpu_argument_f32' mangled-name='pgpu_argument_f32' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_argument_f32@@POLYGPU_1.0'>
      <parameter type-id='a6c45d85'/>
      <return type-id='b3fac02c'/>
    </function-decl>
    <function-decl name='pgpu_argument_f64' mangled-name='pgpu_argument_f64' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_argument_f64@@POLYGPU_1.0'>
      <parameter type-id='a0eb0f08'/>
      <return type-id='b3fac02c'/>
    </function-decl>
    <function-decl name='pgpu_argument_value' mangled-name='pgpu_argument_value' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_argument_value@@POLYGPU_1.0'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='c57d67d7'/>
      <parameter type-id='8f92235e'/>
      <return type-id='b3fac02c'/>
    </function-decl>
    <function-decl name='pgpu_argument_struct' mangled-name='pgpu_argument_struct' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_argument_struct@@POLYGPU_1.0'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='8f92235e'/>
      <return type-id='b3fac02c'/>
    </function-decl>
    <function-decl name='pgpu_argument_in' mangled-name='pgpu_argument_in' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_argument_in@@POLYGPU_1.0'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='c57d67d7'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='b3fac02c'/>
    </function-decl>
    <function-decl name='pgpu_argument_out' mangled-name='pgpu_argument_out' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_argument_out@@POLYGPU_1.0'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='c57d67d7'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='b3fac02c'/>
    </function-decl>
    <function-decl name='pgpu_argument_inout' mangled-name='pgpu_argument_inout' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_argument_inout@@POLYGPU_1.0'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='c57d67d7'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='b3fac02c'/>
    </function-decl>
    <function-decl name='pgpu_argument_buffer' mangled-name='pgpu_argument_buffer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_argument_buffer@@POLYGPU_1.0'>
      <parameter type-id='78e8f9e8'/>
      <parameter type-id='c57d67d7'/>
      <return type-id='b3fac02c'/>
    </function-decl>
    <function-decl name='pgpu_argument_null' mangled-name='pgpu_argument_null' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_argument_null@@POLYGPU_1.1'>
      <return type-id='b3fac02c'/>
    </function-decl>
    <function-decl name='pgpu_argument_texture' mangled-name='pgpu_argument_texture' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_argument_texture@@POLYGPU_1.0'>
      <parameter type-id='3d19e59b'/>
      <return type-id='b3fac02c'/>
    </function-decl>
    <function-decl name='pgpu_argument_surface' mangled-name='pgpu_argument_surface' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_argument_surface@@POLYGPU_1.1'>
      <parameter type-id='3d19e59b'/>
      <return type-id='b3fac02c'/>
    </function-decl>
    <function-decl name='pgpu_argument_local' mangled-name='pgpu_argument_local' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_argument_local@@POLYGPU_1.0'>
      <parameter type-id='9c313c2d'/>
      <return type-id='b3fac02c'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/launch/argument_list.c' language='LANG_C11'>
    <typedef-decl name='pgpu_argument_list' type-id='34cda4b8' id='1221ccd5'/>
    <qualified-type-def type-id='b3fac02c' const='yes' id='54451f7c'/>
    <pointer-type-def type-id='54451f7c' size-in-bits='64' id='fed05462'/>
    <pointer-type-def type-id='1221ccd5' size-in-bits='64' id='881eaa2e'/>
    <pointer-type-def type-id='881eaa2e' size-in-bits='64' id='4c45a44c'/>
    <class-decl name='pgpu_argument_list' is-struct='yes' visibility='default' is-declaration-only='yes' id='34cda4b8'/>
    <function-decl name='pgpu_ready_argument_list' mangled-name='pgpu_ready_argument_list' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_ready_argument_list@@POLYGPU_1.0'>
      <parameter type-id='ebba4548'/>
      <parameter type-id='fed05462'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4c45a44c'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_argument_list_release' mangled-name='pgpu_argument_list_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_argument_list_release@@POLYGPU_1.0'>
      <parameter type-id='881eaa2e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pgpu_argument_list_download' mangled-name='pgpu_argument_list_download' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_argument_list_download@@POLYGPU_1.0'>
      <parameter type-id='881eaa2e'/>
      <parameter type-id='a2e88a66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_argument_list_restore' mangled-name='pgpu_argument_list_restore' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_argument_list_restore@@POLYGPU_1.0'>
      <parameter type-id='881eaa2e'/>
      <parameter type-id='a2e88a66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_argument_list_replace' mangled-name='pgpu_argument_list_replace' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_argument_list_replace@@POLYGPU_1.0'>
      <parameter type-id='881eaa2e'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='fed05462'/>
      <parameter type-id='a2e88a66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_argument_list_get_buffer' mangled-name='pgpu_argument_list_get_buffer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_argument_list_get_buffer@@POLYGPU_1.0'>
      <parameter type-id='881eaa2e'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='18c12c66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/launch/enqueue.c' language='LANG_C11'>
    <class-decl name='pgpu_launch_options' size-in-bits='960' is-struct='yes' visibility='default' id='5358b81a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='reserved' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='grid' type-id='c5bff621' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='size' type-id='c5bff621' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='block' type-id='c5bff621' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='shared_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='cluster' type-id='c5bff621' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='flags' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pgpu_kernel' type-id='d5f99285' id='bb612036'/>
    <typedef-decl name='pgpu_launch_options' type-id='5358b81a' id='ff9d084d'/>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='192' id='c5bff621'>
      <subrange length='3' type-id='f0981eeb' id='56f209d2'/>
    </array-type-def>
    <qualified-type-def type-id='ff9d084d' const='yes' id='4675315d'/>
    <pointer-type-def type-id='4675315d' size-in-bits='64' id='617cde55'/>
    <pointer-type-def type-id='bb612036' size-in-bits='64' id='8faf5445'/>
    <class-decl name='pgpu_kernel' is-struct='yes' visibility='default' is-declaration-only='yes' id='d5f99285'/>
    <function-decl name='pgpu_kernel_enqueue' mangled-name='pgpu_kernel_enqueue' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_kernel_enqueue@@POLYGPU_1.1'>
      <parameter type-id='8faf5445'/>
      <parameter type-id='fed05462'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='617cde55'/>
      <parameter type-id='a2e88a66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/launch/geometry.c' language='LANG_C11'>
    <function-decl name='pgpu_kernel_resident_blocks' mangled-name='pgpu_kernel_resident_blocks' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_kernel_resident_blocks@@POLYGPU_1.1'>
      <parameter type-id='8faf5445'/>
      <parameter type-id='617cde55'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='463a5ef9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/launch/kernel.c' language='LANG_C11'>
    <class-decl name='pgpu_compile_options' size-in-bits='960' is-struct='yes' visibility='default' id='db212020'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='source' type-id='a15c272a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='kernels' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='defines' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='include_folders' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='options' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='headers' type-id='8b4645b4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='header_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='alternatives' type-id='a1807cf0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='alternative_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='constants' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='linked' type-id='a1807cf0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='linked_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pgpu_header' size-in-bits='128' is-struct='yes' visibility='default' id='60694fd5'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='text' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pgpu_source' size-in-bits='192' is-struct='yes' visibility='default' id='195ea005'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='path' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='text' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='language' type-id='caf58b31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='reserved' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pgpu_compile_options' type-id='db212020' id='2e2feeb9'/>
    <typedef-decl name='pgpu_header' type-id='60694fd5' id='86193286'/>
    <typedef-decl name='pgpu_source' type-id='195ea005' id='a15c272a'/>
    <qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
    <pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559'/>
    <qualified-type-def type-id='2e2feeb9' const='yes' id='b696ec29'/>
    <pointer-type-def type-id='b696ec29' size-in-bits='64' id='729588b9'/>
    <qualified-type-def type-id='86193286' const='yes' id='bbc003d6'/>
    <pointer-type-def type-id='bbc003d6' size-in-bits='64' id='8b4645b4'/>
    <qualified-type-def type-id='7dfb8821' const='yes' id='3e6711d1'/>
    <pointer-type-def type-id='3e6711d1' size-in-bits='64' id='37414e21'/>
    <qualified-type-def type-id='a15c272a' const='yes' id='bc3b657a'/>
    <pointer-type-def type-id='bc3b657a' size-in-bits='64' id='a1807cf0'/>
    <pointer-type-def type-id='8faf5445' size-in-bits='64' id='a001eabd'/>
    <function-decl name='pgpu_program_get_kernel' mangled-name='pgpu_program_get_kernel' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_program_get_kernel@@POLYGPU_1.0'>
      <parameter type-id='ca936d0a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a001eabd'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_kernel_release' mangled-name='pgpu_kernel_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_kernel_release@@POLYGPU_1.0'>
      <parameter type-id='8faf5445'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pgpu_compile_kernel' mangled-name='pgpu_compile_kernel' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_compile_kernel@@POLYGPU_1.1'>
      <parameter type-id='ebba4548'/>
      <parameter type-id='729588b9'/>
      <parameter type-id='a001eabd'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_program_kernel_name' mangled-name='pgpu_program_kernel_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_program_kernel_name@@POLYGPU_1.1'>
      <parameter type-id='37414e21'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='pgpu_kernel_get_program' mangled-name='pgpu_kernel_get_program' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_kernel_get_program@@POLYGPU_1.1'>
      <parameter type-id='8faf5445'/>
      <return type-id='ca936d0a'/>
    </function-decl>
    <function-decl name='pgpu_kernel_get_properties' mangled-name='pgpu_kernel_get_properties' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_kernel_get_properties@@POLYGPU_1.0'>
      <parameter type-id='8faf5445'/>
      <parameter type-id='5575e466'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_kernel_occupancy' mangled-name='pgpu_kernel_occupancy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_kernel_occupancy@@POLYGPU_1.0'>
      <parameter type-id='8faf5445'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='7408d286'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_kernel_suggest_block' mangled-name='pgpu_kernel_suggest_block' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_kernel_suggest_block@@POLYGPU_1.1'>
      <parameter type-id='8faf5445'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_kernel_get_native' mangled-name='pgpu_kernel_get_native' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_kernel_get_native@@POLYGPU_1.1'>
      <parameter type-id='8faf5445'/>
      <parameter type-id='63e171df'/>
      <return type-id='463a5ef9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/launch/launch.c' language='LANG_C11'>
    <typedef-decl name='pgpu_launch' type-id='19268553' id='68492ef0'/>
    <pointer-type-def type-id='68492ef0' size-in-bits='64' id='63879e83'/>
    <pointer-type-def type-id='63879e83' size-in-bits='64' id='577ec40b'/>
    <class-decl name='pgpu_launch' is-struct='yes' visibility='default' is-declaration-only='yes' id='19268553'/>
    <function-decl name='pgpu_launch_create' mangled-name='pgpu_launch_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_launch_create@@POLYGPU_1.0'>
      <parameter type-id='8faf5445'/>
      <parameter type-id='881eaa2e'/>
      <parameter type-id='617cde55'/>
      <parameter type-id='577ec40b'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_launch_release' mangled-name='pgpu_launch_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_launch_release@@POLYGPU_1.0'>
      <parameter type-id='63879e83'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pgpu_launch_run' mangled-name='pgpu_launch_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_launch_run@@POLYGPU_1.0'>
      <parameter type-id='63879e83'/>
      <parameter type-id='a2e88a66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_launch_ready' mangled-name='pgpu_launch_ready' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_launch_ready@@POLYGPU_1.0'>
      <parameter type-id='ca936d0a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='fed05462'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='617cde55'/>
      <parameter type-id='577ec40b'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_launch_get_list' mangled-name='pgpu_launch_get_list' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_launch_get_list@@POLYGPU_1.0'>
      <parameter type-id='63879e83'/>
      <return type-id='881eaa2e'/>
    </function-decl>
    <function-decl name='pgpu_kernel_run' mangled-name='pgpu_kernel_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_kernel_run@@POLYGPU_1.0'>
      <parameter type-id='8faf5445'/>
      <parameter type-id='fed05462'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='617cde55'/>
      <return type-id='463a5ef9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/launch/named.c' language='LANG_C11'>
    <function-decl name='pgpu_copy_constant_memory' mangled-name='pgpu_copy_constant_memory' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_copy_constant_memory@@POLYGPU_1.0'>
      <parameter type-id='ca936d0a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='a2e88a66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_program_read_variable' mangled-name='pgpu_program_read_variable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_program_read_variable@@POLYGPU_1.1'>
      <parameter type-id='ca936d0a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='a2e88a66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_program_set_constant' mangled-name='pgpu_program_set_constant' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_program_set_constant@@POLYGPU_1.1'>
      <parameter type-id='ca936d0a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='6423da42'/>
      <parameter type-id='a2e88a66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_program_bind_texture' mangled-name='pgpu_program_bind_texture' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_program_bind_texture@@POLYGPU_1.0'>
      <parameter type-id='ca936d0a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='3d19e59b'/>
      <parameter type-id='a2e88a66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_copy_texture_memory' mangled-name='pgpu_copy_texture_memory' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_copy_texture_memory@@POLYGPU_1.0'>
      <parameter type-id='ca936d0a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='6423da42'/>
      <parameter type-id='300412f7'/>
      <parameter type-id='a2e88a66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/launch/program.c' language='LANG_C11'>
    <pointer-type-def type-id='ca936d0a' size-in-bits='64' id='0614c960'/>
    <function-decl name='pgpu_compile' mangled-name='pgpu_compile' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_compile@@POLYGPU_1.0'>
      <parameter type-id='ebba4548'/>
      <parameter type-id='729588b9'/>
      <parameter type-id='0614c960'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_program_load' mangled-name='pgpu_program_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_program_load@@POLYGPU_1.1'>
      <parameter type-id='ebba4548'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='0614c960'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_program_is_cached' mangled-name='pgpu_program_is_cached' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_program_is_cached@@POLYGPU_1.0'>
      <parameter type-id='37414e21'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='pgpu_program_release' mangled-name='pgpu_program_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_program_release@@POLYGPU_1.0'>
      <parameter type-id='ca936d0a'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pgpu_program_log' mangled-name='pgpu_program_log' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_program_log@@POLYGPU_1.0'>
      <parameter type-id='37414e21'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/launch/sequence.c' language='LANG_C11'>
    <typedef-decl name='pgpu_pipeline' type-id='979a79af' id='4e0324a9'/>
    <typedef-decl name='pgpu_sequence' type-id='c73a937d' id='802f0796'/>
    <pointer-type-def type-id='4e0324a9' size-in-bits='64' id='dc77f074'/>
    <pointer-type-def type-id='802f0796' size-in-bits='64' id='a2c4f69d'/>
    <pointer-type-def type-id='a2c4f69d' size-in-bits='64' id='f3106215'/>
    <class-decl name='pgpu_sequence' is-struct='yes' visibility='default' is-declaration-only='yes' id='c73a937d'/>
    <function-decl name='pgpu_sequence_record' mangled-name='pgpu_sequence_record' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_sequence_record@@POLYGPU_1.0'>
      <parameter type-id='ebba4548'/>
      <parameter type-id='dc77f074'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='f3106215'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_sequence_release' mangled-name='pgpu_sequence_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_sequence_release@@POLYGPU_1.0'>
      <parameter type-id='a2c4f69d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pgpu_sequence_run' mangled-name='pgpu_sequence_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_sequence_run@@POLYGPU_1.0'>
      <parameter type-id='a2c4f69d'/>
      <parameter type-id='a2e88a66'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_sequence_replace' mangled-name='pgpu_sequence_replace' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_sequence_replace@@POLYGPU_1.1'>
      <parameter type-id='a2c4f69d'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='fed05462'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-type size-in-bits='64' id='979a79af'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='a2e88a66'/>
      <return type-id='463a5ef9'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='../src/launch/tensor_map.c' language='LANG_C11'>
    <qualified-type-def type-id='8f92235e' const='yes' id='b9930aae'/>
    <pointer-type-def type-id='b9930aae' size-in-bits='64' id='a6798dcc'/>
    <function-decl name='pgpu_argument_tensor_map' mangled-name='pgpu_argument_tensor_map' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_argument_tensor_map@@POLYGPU_1.1'>
      <parameter type-id='6423da42'/>
      <parameter type-id='a6798dcc'/>
      <parameter type-id='8f92235e'/>
      <return type-id='b3fac02c'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/open/backends.c' language='LANG_C11'>
    <function-decl name='pgpu_backend_name' mangled-name='pgpu_backend_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_backend_name@@POLYGPU_1.0'>
      <parameter type-id='b59d7dce'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/open/bundle.c' language='LANG_C11'>
    <typedef-decl name='pgpu_bundle' type-id='a072e558' id='3f998fd7'/>
    <typedef-decl name='pgpu_driver' type-id='7f6e5abe' id='1b7f87a5'/>
    <qualified-type-def type-id='3f998fd7' const='yes' id='e4be3127'/>
    <pointer-type-def type-id='e4be3127' size-in-bits='64' id='24673777'/>
    <qualified-type-def type-id='1b7f87a5' const='yes' id='7ddd7f35'/>
    <pointer-type-def type-id='7ddd7f35' size-in-bits='64' id='42af1dcd'/>
    <pointer-type-def type-id='3f998fd7' size-in-bits='64' id='f722888e'/>
    <pointer-type-def type-id='f722888e' size-in-bits='64' id='af5d1a2c'/>
    <class-decl name='pgpu_driver' is-struct='yes' visibility='default' is-declaration-only='yes' id='7f6e5abe'/>
    <function-decl name='pgpu_bundle_create' mangled-name='pgpu_bundle_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_bundle_create@@POLYGPU_1.0'>
      <parameter type-id='13956559'/>
      <parameter type-id='42af1dcd'/>
      <parameter type-id='729588b9'/>
      <parameter type-id='af5d1a2c'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_bundle_open' mangled-name='pgpu_bundle_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_bundle_open@@POLYGPU_1.0'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='af5d1a2c'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_bundle_open_memory' mangled-name='pgpu_bundle_open_memory' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_bundle_open_memory@@POLYGPU_1.0'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='af5d1a2c'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_bundle_release' mangled-name='pgpu_bundle_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_bundle_release@@POLYGPU_1.0'>
      <parameter type-id='f722888e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pgpu_bundle_save' mangled-name='pgpu_bundle_save' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_bundle_save@@POLYGPU_1.0'>
      <parameter type-id='24673777'/>
      <parameter type-id='80f4b756'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_bundle_bytes' mangled-name='pgpu_bundle_bytes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_bundle_bytes@@POLYGPU_1.0'>
      <parameter type-id='24673777'/>
      <parameter type-id='78c01427'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-decl name='pgpu_bundle_load' mangled-name='pgpu_bundle_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_bundle_load@@POLYGPU_1.0'>
      <parameter type-id='24673777'/>
      <parameter type-id='ebba4548'/>
      <parameter type-id='0614c960'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <class-decl name='pgpu_bundle' is-struct='yes' visibility='default' is-declaration-only='yes' id='a072e558'/>
  </abi-instr>
  <abi-instr address-size='64' path='../src/open/device.c' language='LANG_C11'>
    <class-decl name='pgpu_device_options' size-in-bits='384' is-struct='yes' visibility='default' id='e4278b8b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='language' type-id='caf58b31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='driver' type-id='42af1dcd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='bundle' type-id='24673777' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='reserved' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='is_interrupted' type-id='0bec2760' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pgpu_device_options' type-id='e4278b8b' id='35a45b80'/>
    <pointer-type-def type-id='9b3b543e' size-in-bits='64' id='0bec2760'/>
    <qualified-type-def type-id='35a45b80' const='yes' id='bbe6e190'/>
    <pointer-type-def type-id='bbe6e190' size-in-bits='64' id='867557ce'/>
    <pointer-type-def type-id='ebba4548' size-in-bits='64' id='783b3946'/>
    <function-decl name='pgpu_device_open' mangled-name='pgpu_device_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_device_open@@POLYGPU_1.0'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='867557ce'/>
      <parameter type-id='783b3946'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_device_adopt' mangled-name='pgpu_device_adopt' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_device_adopt@@POLYGPU_1.0'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='867557ce'/>
      <parameter type-id='783b3946'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-type size-in-bits='64' id='9b3b543e'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='c894953d'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='../src/open/offline.c' language='LANG_C11'>
    <pointer-type-def type-id='1a8efe10' size-in-bits='64' id='091a354e'/>
    <function-decl name='pgpu_compile_offline' mangled-name='pgpu_compile_offline' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_compile_offline@@POLYGPU_1.0'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='42af1dcd'/>
      <parameter type-id='729588b9'/>
      <parameter type-id='091a354e'/>
      <return type-id='463a5ef9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/open/query.c' language='LANG_C11'>
    <class-decl name='pgpu_backend_info' size-in-bits='768' is-struct='yes' visibility='default' id='ef730bd5'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='reason' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='library' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='version' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='compiler' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='compiler_version' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='compiler_reason' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='devices' type-id='abb28b97' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='device_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='targets' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='target_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='available' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pgpu_backend_info' type-id='ef730bd5' id='8ad231e6'/>
    <qualified-type-def type-id='12a581dc' const='yes' id='b532a047'/>
    <pointer-type-def type-id='b532a047' size-in-bits='64' id='abb28b97'/>
    <pointer-type-def type-id='8ad231e6' size-in-bits='64' id='fea6b665'/>
    <pointer-type-def type-id='fea6b665' size-in-bits='64' id='2f70fe5d'/>
    <function-decl name='pgpu_backend_query' mangled-name='pgpu_backend_query' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_backend_query@@POLYGPU_1.0'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='42af1dcd'/>
      <parameter type-id='2f70fe5d'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_backend_info_release' mangled-name='pgpu_backend_info_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_backend_info_release@@POLYGPU_1.0'>
      <parameter type-id='fea6b665'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/open/variants.c' language='LANG_C11'>
    <enum-decl name='pgpu_match' id='e41d33c4'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PGPU_MATCH_DEFAULT' value='0'/>
      <enumerator name='PGPU_MATCH_ARCHITECTURE' value='1'/>
      <enumerator name='PGPU_MATCH_DEVICE' value='2'/>
    </enum-decl>
    <class-decl name='pgpu_choice' size-in-bits='384' is-struct='yes' visibility='default' id='a7604bdb'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kernel' type-id='8faf5445' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='geometry' type-id='617cde55' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='match' type-id='dcd3ec78' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='device' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='problem' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='defines' type-id='13956559' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pgpu_geometry' size-in-bits='384' is-struct='yes' visibility='default' id='d405eb70'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='grid' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='size' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='block' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='cluster' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='shared_bytes' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='flags' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pgpu_variant' size-in-bits='832' is-struct='yes' visibility='default' id='22bd1411'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='kernel' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='device' type-id='12a581dc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='problem' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='defines' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='options' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='conditions' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='geometry' type-id='9aa38747' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pgpu_choice' type-id='a7604bdb' id='d4e4061c'/>
    <typedef-decl name='pgpu_geometry' type-id='d405eb70' id='9aa38747'/>
    <typedef-decl name='pgpu_match' type-id='e41d33c4' id='dcd3ec78'/>
    <typedef-decl name='pgpu_variant' type-id='22bd1411' id='a548dde0'/>
    <qualified-type-def type-id='a548dde0' const='yes' id='7ab96a50'/>
    <pointer-type-def type-id='7ab96a50' size-in-bits='64' id='abe29e0e'/>
    <qualified-type-def type-id='9c313c2d' const='yes' id='c3b7ba7d'/>
    <pointer-type-def type-id='c3b7ba7d' size-in-bits='64' id='713a56f5'/>
    <pointer-type-def type-id='d4e4061c' size-in-bits='64' id='c4c223cb'/>
    <pointer-type-def type-id='c4c223cb' size-in-bits='64' id='9e9e7b33'/>
    <function-decl name='pgpu_bundle_add' mangled-name='pgpu_bundle_add' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_bundle_add@@POLYGPU_1.1'>
      <parameter type-id='f722888e'/>
      <parameter type-id='42af1dcd'/>
      <parameter type-id='abe29e0e'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_bundle_choose' mangled-name='pgpu_bundle_choose' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_bundle_choose@@POLYGPU_1.1'>
      <parameter type-id='24673777'/>
      <parameter type-id='ebba4548'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='713a56f5'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9e9e7b33'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_choice_release' mangled-name='pgpu_choice_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_choice_release@@POLYGPU_1.1'>
      <parameter type-id='c4c223cb'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/timing/benchmark.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='a0eb0f08' size-in-bits='128' id='a60463d4'>
      <subrange length='2' type-id='f0981eeb' id='52efc4ef'/>
    </array-type-def>
    <class-decl name='pgpu_benchmark_options' size-in-bits='768' is-struct='yes' visibility='default' id='c5b92b4e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='iterations' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='warm_up' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='warm_up_seconds' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='noise' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='budget_seconds' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='timeout_seconds' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='flops' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='bytes' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='stream' type-id='a2e88a66' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='restore' type-id='881eaa2e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='observers' type-id='64480421' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='observer_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pgpu_observer' size-in-bits='256' is-struct='yes' visibility='default' id='48fba01a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='before' type-id='b7f9d8e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='during' type-id='b7f9d8e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='after' type-id='83496c7b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pgpu_timing' size-in-bits='1280' is-struct='yes' visibility='default' id='aa33166a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='samples_ms' type-id='a6370261' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='sample_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='invalid_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='mean_ms' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='median_ms' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='minimum_ms' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='maximum_ms' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='deviation_ms' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='quartiles_ms' type-id='a60463d4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='confidence_ms' type-id='a60463d4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='noise' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='overhead_ms' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='gflops' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='gigabytes_per_second' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='watts' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='clock_mhz' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='celsius' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='throttled' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1224'>
        <var-decl name='gated' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1232'>
        <var-decl name='simulated' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1240'>
        <var-decl name='restored' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pgpu_benchmark_options' type-id='c5b92b4e' id='2dc1bd97'/>
    <typedef-decl name='pgpu_observer' type-id='48fba01a' id='7c244321'/>
    <typedef-decl name='pgpu_timing' type-id='aa33166a' id='20277f69'/>
    <qualified-type-def type-id='a0eb0f08' const='yes' id='c80c3491'/>
    <pointer-type-def type-id='c80c3491' size-in-bits='64' id='a6370261'/>
    <qualified-type-def type-id='2dc1bd97' const='yes' id='07c52007'/>
    <pointer-type-def type-id='07c52007' size-in-bits='64' id='6851a6d7'/>
    <qualified-type-def type-id='7c244321' const='yes' id='31cf43d1'/>
    <pointer-type-def type-id='31cf43d1' size-in-bits='64' id='64480421'/>
    <pointer-type-def type-id='20277f69' size-in-bits='64' id='1bd8fd58'/>
    <pointer-type-def type-id='1bd8fd58' size-in-bits='64' id='4896fa76'/>
    <pointer-type-def type-id='c5c76c9c' size-in-bits='64' id='b7f9d8e6'/>
    <pointer-type-def type-id='498a3547' size-in-bits='64' id='83496c7b'/>
    <function-decl name='pgpu_benchmark' mangled-name='pgpu_benchmark' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_benchmark@@POLYGPU_1.0'>
      <parameter type-id='63879e83'/>
      <parameter type-id='6851a6d7'/>
      <parameter type-id='4896fa76'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_benchmark_pipeline' mangled-name='pgpu_benchmark_pipeline' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_benchmark_pipeline@@POLYGPU_1.0'>
      <parameter type-id='ebba4548'/>
      <parameter type-id='dc77f074'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='6851a6d7'/>
      <parameter type-id='4896fa76'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_timing_release' mangled-name='pgpu_timing_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_timing_release@@POLYGPU_1.0'>
      <parameter type-id='1bd8fd58'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-type size-in-bits='64' id='498a3547'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
</abi-corpus>
