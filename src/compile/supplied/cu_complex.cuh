/* <cuComplex.h> on HIP. */
#ifndef PGPU_SUPPLIED_CU_COMPLEX
#define PGPU_SUPPLIED_CU_COMPLEX

typedef hipFloatComplex cuFloatComplex, cuComplex;
typedef hipDoubleComplex cuDoubleComplex;
#define make_cuComplex make_hipComplex
#define make_cuFloatComplex make_hipFloatComplex
#define make_cuDoubleComplex make_hipDoubleComplex
#define cuComplexFloatToDouble hipComplexFloatToDouble
#define cuComplexDoubleToFloat hipComplexDoubleToFloat
#define cuCrealf hipCrealf
#define cuCreal hipCreal
#define cuCimagf hipCimagf
#define cuCimag hipCimag
#define cuConjf hipConjf
#define cuConj hipConj
#define cuCaddf hipCaddf
#define cuCadd hipCadd
#define cuCsubf hipCsubf
#define cuCsub hipCsub
#define cuCmulf hipCmulf
#define cuCmul hipCmul
#define cuCdivf hipCdivf
#define cuCdiv hipCdiv
#define cuCabsf hipCabsf
#define cuCabs hipCabs
#define cuCfmaf hipCfmaf
#define cuCfma hipCfma

#endif
