<abi-corpus version='2.1' architecture='elf-amd-x86_64' soname='libpolygpu-tune.so.1'>
  <elf-function-symbols>
    <elf-symbol name='pgpu_results_bundle' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_results_get' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_results_json' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_results_merge' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_results_open' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_results_release' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_search_ask' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_search_create' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_search_measure' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_search_release' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_search_results' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_search_run' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_search_tell' version='POLYGPU_1.1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='../src/tune/create.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='c894953d'/>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <enum-decl name='pgpu_language' id='8ce38da5'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PGPU_LANGUAGE_DEFAULT' value='0'/>
      <enumerator name='PGPU_LANGUAGE_CUDA' value='1'/>
      <enumerator name='PGPU_LANGUAGE_HIP' value='2'/>
      <enumerator name='PGPU_LANGUAGE_OPENCL' value='3'/>
      <enumerator name='PGPU_LANGUAGE_PORTABLE' value='4'/>
    </enum-decl>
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
    <enum-decl name='pgpu_strategy' id='2d61a576'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PGPU_STRATEGY_DEFAULT' value='0'/>
      <enumerator name='PGPU_STRATEGY_IN_ORDER' value='1'/>
      <enumerator name='PGPU_STRATEGY_RANDOM' value='2'/>
    </enum-decl>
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
    <enum-decl name='pgpu_verdict' id='d988c274'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PGPU_VERDICT_CORRECT' value='0'/>
      <enumerator name='PGPU_VERDICT_COMPILE' value='1'/>
      <enumerator name='PGPU_VERDICT_CONSTRAINTS' value='2'/>
      <enumerator name='PGPU_VERDICT_CORRECTNESS' value='3'/>
      <enumerator name='PGPU_VERDICT_RUNTIME' value='4'/>
      <enumerator name='PGPU_VERDICT_TIMEOUT' value='5'/>
    </enum-decl>
    <array-type-def dimensions='1' type-id='9da381c4' size-in-bits='512' id='e9d3a943'>
      <subrange length='8' type-id='f0981eeb' id='56e0c0b1'/>
    </array-type-def>
    <type-decl name='long int' size-in-bits='64' id='95e97e5e'/>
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
    <class-decl name='pgpu_header' size-in-bits='128' is-struct='yes' visibility='default' id='60694fd5'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='text' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pgpu_input' size-in-bits='128' is-struct='yes' visibility='default' id='2436f624'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='array' type-id='6423da42' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pgpu_job' size-in-bits='1600' is-struct='yes' visibility='default' id='dba62c93'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='device' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='driver' type-id='42af1dcd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='compile' type-id='729588b9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='geometry' type-id='9aa38747' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='arguments' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='constants' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='textures' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='inputs' type-id='9d1f6505' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='input_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='reference' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='rtol' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='atol' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='check' type-id='4accca9c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='benchmark' type-id='6851a6d7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='flops' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='bytes' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='compilers' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='compile_timeout_seconds' type-id='a0eb0f08' visibility='default'/>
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
    <class-decl name='pgpu_progress' size-in-bits='256' is-struct='yes' visibility='default' id='f5f24e03'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='trial' type-id='87ee2d35' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='done' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='total' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='best' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pgpu_search_options' size-in-bits='1152' is-struct='yes' visibility='default' id='bd55aca1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='parameters' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='conditions' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='problem' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='job' type-id='fed03084' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='t1_file' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='objective' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='results' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='replay' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='evaluations' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='seconds' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='shard' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='864'>
        <var-decl name='shard_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='strategy' type-id='491a7892' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='928'>
        <var-decl name='reserved' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='accepts' type-id='841adbe0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='progress' type-id='da4f37bb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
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
    <class-decl name='pgpu_trial' size-in-bits='640' is-struct='yes' visibility='default' id='8b953f6c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='defines' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='label' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='index' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='verdict' type-id='c87252c8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='value' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='message' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='unit' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='milliseconds' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='joules' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='log' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int64_t' type-id='95e97e5e' id='0c9942d2'/>
    <typedef-decl name='__uint32_t' type-id='f0981eec' id='62f1140c'/>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='pgpu_argument_list' type-id='34cda4b8' id='1221ccd5'/>
    <typedef-decl name='pgpu_array' type-id='7786eabd' id='ff82ed6c'/>
    <typedef-decl name='pgpu_benchmark_options' type-id='c5b92b4e' id='2dc1bd97'/>
    <typedef-decl name='pgpu_buffer' type-id='608c1afa' id='4fa6be25'/>
    <typedef-decl name='pgpu_compile_options' type-id='db212020' id='2e2feeb9'/>
    <typedef-decl name='pgpu_driver' type-id='7f6e5abe' id='1b7f87a5'/>
    <typedef-decl name='pgpu_geometry' type-id='d405eb70' id='9aa38747'/>
    <typedef-decl name='pgpu_header' type-id='60694fd5' id='86193286'/>
    <typedef-decl name='pgpu_input' type-id='2436f624' id='8fe8167d'/>
    <typedef-decl name='pgpu_job' type-id='dba62c93' id='51194af6'/>
    <typedef-decl name='pgpu_language' type-id='8ce38da5' id='caf58b31'/>
    <typedef-decl name='pgpu_observer' type-id='48fba01a' id='7c244321'/>
    <typedef-decl name='pgpu_progress' type-id='f5f24e03' id='56cef490'/>
    <typedef-decl name='pgpu_search' type-id='f93c7dbc' id='7422f27f'/>
    <typedef-decl name='pgpu_search_options' type-id='bd55aca1' id='56ea857e'/>
    <typedef-decl name='pgpu_source' type-id='195ea005' id='a15c272a'/>
    <typedef-decl name='pgpu_status' type-id='e25ca2e5' id='463a5ef9'/>
    <typedef-decl name='pgpu_strategy' type-id='2d61a576' id='491a7892'/>
    <typedef-decl name='pgpu_stream' type-id='563a6160' id='065ea3cf'/>
    <typedef-decl name='pgpu_trial' type-id='8b953f6c' id='07a0c32d'/>
    <typedef-decl name='pgpu_type' type-id='edf6ac2b' id='c57d67d7'/>
    <typedef-decl name='pgpu_verdict' type-id='d988c274' id='c87252c8'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='512' id='c5d13f42'>
      <subrange length='8' type-id='f0981eeb' id='56e0c0b1'/>
    </array-type-def>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eec'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <pointer-type-def type-id='a87b5a86' size-in-bits='64' id='841adbe0'/>
    <pointer-type-def type-id='9c7c9d47' size-in-bits='64' id='da4f37bb'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <pointer-type-def type-id='169ec0e2' size-in-bits='64' id='4accca9c'/>
    <qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
    <pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559'/>
    <qualified-type-def type-id='ff82ed6c' const='yes' id='d1e6addc'/>
    <pointer-type-def type-id='d1e6addc' size-in-bits='64' id='6423da42'/>
    <qualified-type-def type-id='2dc1bd97' const='yes' id='07c52007'/>
    <pointer-type-def type-id='07c52007' size-in-bits='64' id='6851a6d7'/>
    <qualified-type-def type-id='2e2feeb9' const='yes' id='b696ec29'/>
    <pointer-type-def type-id='b696ec29' size-in-bits='64' id='729588b9'/>
    <qualified-type-def type-id='1b7f87a5' const='yes' id='7ddd7f35'/>
    <pointer-type-def type-id='7ddd7f35' size-in-bits='64' id='42af1dcd'/>
    <qualified-type-def type-id='86193286' const='yes' id='bbc003d6'/>
    <pointer-type-def type-id='bbc003d6' size-in-bits='64' id='8b4645b4'/>
    <qualified-type-def type-id='8fe8167d' const='yes' id='10e37e2d'/>
    <pointer-type-def type-id='10e37e2d' size-in-bits='64' id='9d1f6505'/>
    <qualified-type-def type-id='51194af6' const='yes' id='79606fc6'/>
    <pointer-type-def type-id='79606fc6' size-in-bits='64' id='fed03084'/>
    <qualified-type-def type-id='7c244321' const='yes' id='31cf43d1'/>
    <pointer-type-def type-id='31cf43d1' size-in-bits='64' id='64480421'/>
    <qualified-type-def type-id='56cef490' const='yes' id='92e23860'/>
    <pointer-type-def type-id='92e23860' size-in-bits='64' id='841e9c7e'/>
    <qualified-type-def type-id='56ea857e' const='yes' id='060cfaee'/>
    <pointer-type-def type-id='060cfaee' size-in-bits='64' id='4a6ec28c'/>
    <qualified-type-def type-id='a15c272a' const='yes' id='bc3b657a'/>
    <pointer-type-def type-id='bc3b657a' size-in-bits='64' id='a1807cf0'/>
    <qualified-type-def type-id='07a0c32d' const='yes' id='1683733d'/>
    <pointer-type-def type-id='1683733d' size-in-bits='64' id='87ee2d35'/>
    <pointer-type-def type-id='1221ccd5' size-in-bits='64' id='881eaa2e'/>
    <pointer-type-def type-id='4fa6be25' size-in-bits='64' id='78e8f9e8'/>
    <pointer-type-def type-id='7422f27f' size-in-bits='64' id='3d13b8ca'/>
    <pointer-type-def type-id='3d13b8ca' size-in-bits='64' id='060c08a0'/>
    <pointer-type-def type-id='065ea3cf' size-in-bits='64' id='a2e88a66'/>
    <pointer-type-def type-id='c5c76c9c' size-in-bits='64' id='b7f9d8e6'/>
    <pointer-type-def type-id='498a3547' size-in-bits='64' id='83496c7b'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <class-decl name='pgpu_argument_list' is-struct='yes' visibility='default' is-declaration-only='yes' id='34cda4b8'/>
    <class-decl name='pgpu_buffer' is-struct='yes' visibility='default' is-declaration-only='yes' id='608c1afa'/>
    <class-decl name='pgpu_driver' is-struct='yes' visibility='default' is-declaration-only='yes' id='7f6e5abe'/>
    <class-decl name='pgpu_stream' is-struct='yes' visibility='default' is-declaration-only='yes' id='563a6160'/>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='pgpu_search_create' mangled-name='pgpu_search_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_search_create@@POLYGPU_1.1'>
      <parameter type-id='4a6ec28c'/>
      <parameter type-id='060c08a0'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_search_release' mangled-name='pgpu_search_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_search_release@@POLYGPU_1.1'>
      <parameter type-id='3d13b8ca'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <class-decl name='pgpu_search' is-struct='yes' visibility='default' is-declaration-only='yes' id='f93c7dbc'/>
    <function-type size-in-bits='64' id='a87b5a86'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='13956559'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='9c7c9d47'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='841e9c7e'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='169ec0e2'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='87ee2d35'/>
      <parameter type-id='6423da42'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='c5c76c9c'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='498a3547'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='../src/tune/results.c' language='LANG_C11'>
    <typedef-decl name='pgpu_results' type-id='d51ca75e' id='0d4b749f'/>
    <qualified-type-def type-id='0d4b749f' const='yes' id='6b508e8f'/>
    <pointer-type-def type-id='6b508e8f' size-in-bits='64' id='94d08dbf'/>
    <pointer-type-def type-id='0d4b749f' size-in-bits='64' id='434fcf34'/>
    <pointer-type-def type-id='434fcf34' size-in-bits='64' id='14a30c3a'/>
    <function-decl name='pgpu_results_open' mangled-name='pgpu_results_open' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_results_open@@POLYGPU_1.1'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='14a30c3a'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_results_merge' mangled-name='pgpu_results_merge' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_results_merge@@POLYGPU_1.1'>
      <parameter type-id='94d08dbf'/>
      <parameter type-id='94d08dbf'/>
      <parameter type-id='14a30c3a'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_results_get' mangled-name='pgpu_results_get' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_results_get@@POLYGPU_1.1'>
      <parameter type-id='94d08dbf'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='87ee2d35'/>
    </function-decl>
    <function-decl name='pgpu_results_json' mangled-name='pgpu_results_json' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_results_json@@POLYGPU_1.1'>
      <parameter type-id='94d08dbf'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='pgpu_results_release' mangled-name='pgpu_results_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_results_release@@POLYGPU_1.1'>
      <parameter type-id='434fcf34'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <class-decl name='pgpu_results' is-struct='yes' visibility='default' is-declaration-only='yes' id='d51ca75e'/>
  </abi-instr>
  <abi-instr address-size='64' path='../src/tune/run.c' language='LANG_C11'>
    <function-decl name='pgpu_search_run' mangled-name='pgpu_search_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_search_run@@POLYGPU_1.1'>
      <parameter type-id='3d13b8ca'/>
      <return type-id='463a5ef9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/tune/search.c' language='LANG_C11'>
    <pointer-type-def type-id='07a0c32d' size-in-bits='64' id='ca1f533a'/>
    <pointer-type-def type-id='ca1f533a' size-in-bits='64' id='3f4fc230'/>
    <function-decl name='pgpu_search_ask' mangled-name='pgpu_search_ask' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_search_ask@@POLYGPU_1.1'>
      <parameter type-id='3d13b8ca'/>
      <parameter type-id='13956559'/>
      <parameter type-id='3f4fc230'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_search_measure' mangled-name='pgpu_search_measure' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_search_measure@@POLYGPU_1.1'>
      <parameter type-id='3d13b8ca'/>
      <parameter type-id='ca1f533a'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_search_tell' mangled-name='pgpu_search_tell' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_search_tell@@POLYGPU_1.1'>
      <parameter type-id='3d13b8ca'/>
      <parameter type-id='ca1f533a'/>
      <return type-id='463a5ef9'/>
    </function-decl>
    <function-decl name='pgpu_search_results' mangled-name='pgpu_search_results' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_search_results@@POLYGPU_1.1'>
      <parameter type-id='3d13b8ca'/>
      <parameter type-id='14a30c3a'/>
      <return type-id='463a5ef9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/tune/winners.c' language='LANG_C11'>
    <typedef-decl name='pgpu_bundle' type-id='a072e558' id='3f998fd7'/>
    <pointer-type-def type-id='3f998fd7' size-in-bits='64' id='f722888e'/>
    <pointer-type-def type-id='f722888e' size-in-bits='64' id='af5d1a2c'/>
    <qualified-type-def type-id='434fcf34' const='yes' id='035d497f'/>
    <pointer-type-def type-id='035d497f' size-in-bits='64' id='a0da70cf'/>
    <class-decl name='pgpu_bundle' is-struct='yes' visibility='default' is-declaration-only='yes' id='a072e558'/>
    <class-decl name='pgpu_driver' is-struct='yes' visibility='default' is-declaration-only='yes' id='7f6e5abf'/>
    <function-decl name='pgpu_results_bundle' mangled-name='pgpu_results_bundle' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_results_bundle@@POLYGPU_1.1'>
      <parameter type-id='a0da70cf'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='13956559'/>
      <parameter type-id='42af1dcd'/>
      <parameter type-id='729588b9'/>
      <parameter type-id='af5d1a2c'/>
      <return type-id='463a5ef9'/>
    </function-decl>
  </abi-instr>
</abi-corpus>
