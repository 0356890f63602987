<abi-corpus version='2.1' architecture='elf-amd-x86_64' soname='libpolygpu-mock.so.1'>
  <elf-function-symbols>
    <elf-symbol name='pgpu_mock_bytes' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_mock_calls' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_mock_count' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_mock_crash_next_kernel' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_mock_create' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_mock_define_kernel' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_mock_define_variable' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_mock_driver' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_mock_expect' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_mock_expect_file' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_mock_fail' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_mock_forget' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_mock_get_launch' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_mock_get_totals' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_mock_hang' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_mock_release' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_mock_remove_symbol' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_mock_script_clock' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_mock_set_compile_log' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_mock_string' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_mock_sweep' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_mock_variable' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_mock_verify' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='pgpu_mock_verify_use' version='POLYGPU_1.0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='../src/mock/definitions.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='c894953d'/>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='320' id='36c46961'>
      <subrange length='40' type-id='f0981eeb' id='8f80b239'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='512' id='59daf3ef'>
      <subrange length='64' type-id='f0981eeb' id='b10be967'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='infinite' id='e84913bd'>
      <subrange length='infinite' type-id='f0981eeb' id='031f2035'/>
    </array-type-def>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <enum-decl name='mock_parameter_kind' id='db40fae5'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='MOCK_VALUE' value='0'/>
      <enumerator name='MOCK_POINTER' value='1'/>
      <enumerator name='MOCK_TEXTURE' value='2'/>
      <enumerator name='MOCK_CONSTANT' value='3'/>
      <enumerator name='MOCK_LOCAL' value='4'/>
      <enumerator name='MOCK_SAMPLER' value='5'/>
    </enum-decl>
    <enum-decl name='object_kind' id='c9ba79ca'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='OBJECT_CONTEXT' value='0'/>
      <enumerator name='OBJECT_MEMORY' value='1'/>
      <enumerator name='OBJECT_STREAM' value='2'/>
      <enumerator name='OBJECT_EVENT' value='3'/>
      <enumerator name='OBJECT_SOURCE' value='4'/>
      <enumerator name='OBJECT_MODULE' value='5'/>
      <enumerator name='OBJECT_FUNCTION' value='6'/>
      <enumerator name='OBJECT_VARIABLE' value='7'/>
      <enumerator name='OBJECT_ARRAY' value='8'/>
      <enumerator name='OBJECT_TEXTURE' value='9'/>
      <enumerator name='OBJECT_PART' value='10'/>
      <enumerator name='OBJECT_SAMPLER' value='11'/>
      <enumerator name='OBJECT_PINNED' value='12'/>
      <enumerator name='OBJECT_GRAPH' value='13'/>
      <enumerator name='OBJECT_REPLAY' value='14'/>
    </enum-decl>
    <enum-decl name='operation_kind' id='8bbd80e4'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='OPERATION_COPY' value='0'/>
      <enumerator name='OPERATION_LAUNCH' value='1'/>
      <enumerator name='OPERATION_RECORD' value='2'/>
      <enumerator name='OPERATION_FOLLOW' value='3'/>
      <enumerator name='OPERATION_GATE' value='4'/>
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
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <array-type-def dimensions='1' type-id='95e97e5e' size-in-bits='512' id='73c2bc6b'>
      <subrange length='16' type-id='f0981eeb' id='848d0938'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='95e97e5e' size-in-bits='64' id='e4266c7e'>
      <subrange length='2' type-id='f0981eeb' id='52efc4ef'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='95e97e5e' size-in-bits='1024' id='9e942f0d'>
      <subrange length='32' type-id='f0981eeb' id='ae5bde82'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='95e97e5e' size-in-bits='96' id='e024279b'>
      <subrange length='3' type-id='f0981eeb' id='56f209d2'/>
    </array-type-def>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
    <type-decl name='short int' size-in-bits='16' id='95e97e60'/>
    <array-type-def dimensions='1' type-id='b59d7dce' size-in-bits='192' id='3160e158'>
      <subrange length='3' type-id='f0981eeb' id='56f209d2'/>
    </array-type-def>
    <class-decl name='__pthread_internal_list' size-in-bits='128' is-struct='yes' visibility='default' id='0e01899c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='__prev' type-id='4d98cd5a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='__next' type-id='4d98cd5a' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__pthread_mutex_s' size-in-bits='320' is-struct='yes' visibility='default' id='4c734837'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='__lock' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='__count' type-id='f0981eec' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='__owner' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='__nusers' type-id='f0981eec' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='__kind' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='__spins' type-id='95e97e60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='176'>
        <var-decl name='__elision' type-id='95e97e60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='__list' type-id='518fb49c' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='call' size-in-bits='128' is-struct='yes' visibility='default' id='c7935e31'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='text' type-id='26a90f95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='housekeeping' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='family' size-in-bits='448' is-struct='yes' visibility='default' id='8ccaeef1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='backend' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='runtime_api' type-id='678b673a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='compiler_api' type-id='678b673a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='fill_runtime' type-id='c7a246d6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='fill_compiler' type-id='c7a246d6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='after_call' type-id='7b4b8abd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='out_of_memory' type-id='e4266c7e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='kernel_definition' size-in-bits='1024' is-struct='yes' visibility='default' id='ba6c0b78'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='next' type-id='d64d447e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='given' type-id='6342c1db' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='name' type-id='26a90f95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='checked' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='parameters' type-id='b436030b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='parameter_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='required_block' type-id='3160e158' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='export_index' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='launch_record' size-in-bits='704' is-struct='yes' visibility='default' id='bdab56a2'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='launch' type-id='cd66cbb5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='arguments' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='kernel' type-id='e84913bd' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='mock_parameter' size-in-bits='1280' is-struct='yes' visibility='default' id='7169f97b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='db40fae5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='type' type-id='c57d67d7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='lanes' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='hidden' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='200'>
        <var-decl name='name' type-id='59daf3ef' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='712'>
        <var-decl name='type_name' type-id='59daf3ef' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='object' size-in-bits='2304' is-struct='yes' visibility='default' id='2a63cbe2'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='next' type-id='6fc5c6b0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='kind' type-id='c9ba79ca' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='handle' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='device' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='parent' type-id='6fc5c6b0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='keeps' type-id='6fc5c6b0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='released' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='kernels' type-id='d64d447e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='captured' type-id='37655844' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='made_by' type-id='26a90f95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='bytes' type-id='cf536864' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='size' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='text' type-id='32f5abd6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='log' type-id='32f5abd6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='code' type-id='32f5abd6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='files' type-id='0638c149' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1728'>
        <var-decl name='names' type-id='0638c149' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1920'>
        <var-decl name='' type-id='ac5ab595' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='operation' size-in-bits='2752' is-struct='yes' visibility='default' id='411481be'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='next' type-id='37655844' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='kind' type-id='8bbd80e4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='number' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='stream' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='device' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='to' type-id='cf536864' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='from' type-id='354f7eb9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='width' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='height' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='to_pitch' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='from_pitch' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='pattern' type-id='6f10c3ff' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1728'>
        <var-decl name='total' type-id='5d6479ae' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1792'>
        <var-decl name='event' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1856'>
        <var-decl name='follow' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1920'>
        <var-decl name='function' type-id='2c6ac2b3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1984'>
        <var-decl name='launch' type-id='cd66cbb5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2624'>
        <var-decl name='arguments' type-id='63e171df' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2688'>
        <var-decl name='arguments_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pgpu_mock' size-in-bits='39104' is-struct='yes' visibility='default' id='6fab4f0e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='mutex' type-id='186896b6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='profile' type-id='82594896' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1984'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2016'>
        <var-decl name='device_count' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2048'>
        <var-decl name='driver' type-id='1b7f87a5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2496'>
        <var-decl name='tables' type-id='26b24185' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='15168'>
        <var-decl name='tracers' type-id='11e3ad60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='33472'>
        <var-decl name='listener' type-id='74c4a9ad' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='33728'>
        <var-decl name='simulator' type-id='36360465' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='33792'>
        <var-decl name='totals' type-id='51e3028d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='34368'>
        <var-decl name='calls' type-id='c8339a39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='34432'>
        <var-decl name='call_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='34496'>
        <var-decl name='call_capacity' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='34560'>
        <var-decl name='lent' type-id='0638c149' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='34752'>
        <var-decl name='isa_names' type-id='0638c149' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='34944'>
        <var-decl name='variables' type-id='0638c149' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='35136'>
        <var-decl name='misuse' type-id='32f5abd6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='35392'>
        <var-decl name='problems' type-id='32f5abd6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='35648'>
        <var-decl name='objects' type-id='6fc5c6b0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='35712'>
        <var-decl name='dead' type-id='6fc5c6b0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='35776'>
        <var-decl name='dead_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='35840'>
        <var-decl name='next_handle' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='35904'>
        <var-decl name='used_bytes' type-id='b316cf0d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='36928'>
        <var-decl name='lost' type-id='73c2bc6b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='37440'>
        <var-decl name='started' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='37504'>
        <var-decl name='threads' type-id='de7a146f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='37568'>
        <var-decl name='queue' type-id='37655844' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='37632'>
        <var-decl name='queue_end' type-id='a28a352a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='37696'>
        <var-decl name='operation_count' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='37760'>
        <var-decl name='clock' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='37824'>
        <var-decl name='durations' type-id='7408d286' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='37888'>
        <var-decl name='duration_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='37952'>
        <var-decl name='next_duration' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='38016'>
        <var-decl name='launches' type-id='791f4bee' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='38080'>
        <var-decl name='launch_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='38144'>
        <var-decl name='kernels' type-id='d64d447e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='38208'>
        <var-decl name='definitions' type-id='835ce2f7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='38272'>
        <var-decl name='compile_log' type-id='32f5abd6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='38528'>
        <var-decl name='fault_symbol' type-id='38ffe056' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='38592'>
        <var-decl name='fault' type-id='b2d34c1e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='38784'>
        <var-decl name='faulted_call' type-id='32f5abd6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='39040'>
        <var-decl name='fault_fired' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='39048'>
        <var-decl name='crash_next' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='39056'>
        <var-decl name='hang' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pgpu_mock_fault' size-in-bits='192' is-struct='yes' visibility='default' id='78d1dcf5'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='nth' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='call' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='code' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='for_good' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pgpu_mock_kernel' size-in-bits='448' is-struct='yes' visibility='default' id='f184878a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='registers' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='parameters' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='shared_bytes' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='constant_bytes' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='local_bytes' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='max_threads' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='body' type-id='7d4ed67b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pgpu_mock_launch' size-in-bits='640' is-struct='yes' visibility='default' id='65dacaec'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kernel' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='grid' type-id='c5bff621' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='block' type-id='c5bff621' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='shared_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='arguments' type-id='7acd98a2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='argument_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pgpu_mock_totals' size-in-bits='576' is-struct='yes' visibility='default' id='bd3c4610'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='calls' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='compiles' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='launches' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='bytes_uploaded' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='bytes_downloaded' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='bytes_copied' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='live_objects' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='live_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='pending' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='profile' size-in-bits='1664' is-struct='yes' visibility='default' id='82594896'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='family' type-id='105a3fea' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='simulated_name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='architecture' type-id='59daf3ef' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='driver_version' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='736'>
        <var-decl name='compiler_major' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='compiler_minor' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='targets' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='memory_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='compute_units' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='992'>
        <var-decl name='warp_size' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='threads_per_unit' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1056'>
        <var-decl name='threads_per_block' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='max_block' type-id='e024279b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1184'>
        <var-decl name='max_grid' type-id='e024279b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='shared_bytes' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1312'>
        <var-decl name='shared_opt_in_bytes' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='shared_per_unit_bytes' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1376'>
        <var-decl name='blocks_per_unit' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='reserved_shared_bytes' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1440'>
        <var-decl name='max_texture_1d' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='max_texture_2d' type-id='e4266c7e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='max_texture_3d' type-id='e024279b' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='thread_state' size-in-bits='1216' is-struct='yes' visibility='default' id='7d2ac107'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='next' type-id='de7a146f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='thread' type-id='e475ab95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='depth' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='devices' type-id='9e942f0d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='variable_definition' size-in-bits='128' is-struct='yes' visibility='default' id='e1a97d6f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='next' type-id='835ce2f7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='size' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='name' type-id='e84913bd' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__3' size-in-bits='128' is-struct='yes' is-anonymous='yes' visibility='default' id='e7f43f72'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='definition' type-id='713f5183' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='limited' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='max_dynamic_shared' type-id='95e97e5e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__4' size-in-bits='384' is-struct='yes' is-anonymous='yes' visibility='default' id='e7f43f73'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='dimensions' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='texel_bytes' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='row_bytes' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='height' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='depth' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='format' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='channels' type-id='f0981eec' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__5' size-in-bits='256' is-struct='yes' is-anonymous='yes' visibility='default' id='e7f43f74'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='array' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='filter' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='address' type-id='e024279b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='flags' type-id='f0981eec' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__1' size-in-bits='128' is-struct='yes' is-anonymous='yes' visibility='default' id='e7f43f75'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='flushed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='profiles' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='72'>
        <var-decl name='captures' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__2' size-in-bits='128' is-struct='yes' is-anonymous='yes' visibility='default' id='e7f43f76'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='offset' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='size' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='__anonymous_struct__' size-in-bits='320' is-struct='yes' is-anonymous='yes' visibility='default' id='e7f43f77'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='record' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='start' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='time' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='stream' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='untimed' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <array-type-def dimensions='1' type-id='f7731447' id='26b24185'>
      <subrange length='2' type-id='f0981eeb' id='52efc4ef'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='fd1f8b7c' id='11e3ad60'>
      <subrange length='2' type-id='f0981eeb' id='52efc4ef'/>
    </array-type-def>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='__pthread_list_t' type-id='0e01899c' id='518fb49c'/>
    <typedef-decl name='__uint32_t' type-id='f0981eec' id='62f1140c'/>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='os_mutex' type-id='7a6844eb' id='186896b6'/>
    <typedef-decl name='pgpu_driver' type-id='7f6e5abe' id='1b7f87a5'/>
    <typedef-decl name='pgpu_mock' type-id='6fab4f0e' id='f14a0e89'/>
    <typedef-decl name='pgpu_mock_body' type-id='947bf280' id='8b7e1346'/>
    <typedef-decl name='pgpu_mock_fault' type-id='78d1dcf5' id='b2d34c1e'/>
    <typedef-decl name='pgpu_mock_kernel' type-id='f184878a' id='6342c1db'/>
    <typedef-decl name='pgpu_mock_launch' type-id='65dacaec' id='cd66cbb5'/>
    <typedef-decl name='pgpu_mock_totals' type-id='bd3c4610' id='51e3028d'/>
    <typedef-decl name='pgpu_type' type-id='edf6ac2b' id='c57d67d7'/>
    <typedef-decl name='pthread_mutex_t' type-id='70681f9b' id='7a6844eb'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <typedef-decl name='uintptr_t' type-id='f0981eeb' id='e475ab95'/>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='1024' id='b316cf0d'>
      <subrange length='16' type-id='f0981eeb' id='848d0938'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='192' id='c5bff621'>
      <subrange length='3' type-id='f0981eeb' id='56f209d2'/>
    </array-type-def>
    <union-decl name='pthread_mutex_t' size-in-bits='320' naming-typedef-id='7a6844eb' visibility='default' id='70681f9b'>
      <data-member access='public'>
        <var-decl name='__data' type-id='4c734837' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='__size' type-id='36c46961' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='__align' type-id='95e97e5f' visibility='default'/>
      </data-member>
    </union-decl>
    <union-decl name='__anonymous_union__' size-in-bits='384' is-anonymous='yes' visibility='default' id='ac5ab595'>
      <data-member access='public'>
        <var-decl name='retained' type-id='f0981eec' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='event' type-id='e7f43f77' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='stream' type-id='e7f43f75' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='part' type-id='e7f43f76' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='function' type-id='e7f43f72' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='array' type-id='e7f43f73' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='texture' type-id='e7f43f74' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='spoilt' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='mappings' type-id='f0981eec' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='from_binary' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public'>
        <var-decl name='read_only' type-id='c894953d' visibility='default'/>
      </data-member>
    </union-decl>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <type-decl name='unsigned char' size-in-bits='8' id='002ac4a6'/>
    <array-type-def dimensions='1' type-id='002ac4a6' size-in-bits='1024' id='6f10c3ff'>
      <subrange length='128' type-id='f0981eeb' id='1eb1687a'/>
    </array-type-def>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eec'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <pointer-type-def type-id='0e01899c' size-in-bits='64' id='4d98cd5a'/>
    <pointer-type-def type-id='c7935e31' size-in-bits='64' id='c8339a39'/>
    <pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95'/>
    <qualified-type-def type-id='b0114daf' const='yes' id='a22ae834'/>
    <pointer-type-def type-id='a22ae834' size-in-bits='64' id='678b673a'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
    <pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559'/>
    <qualified-type-def type-id='8ccaeef1' const='yes' id='4436da84'/>
    <pointer-type-def type-id='4436da84' size-in-bits='64' id='105a3fea'/>
    <qualified-type-def type-id='ba6c0b78' const='yes' id='2dd1267b'/>
    <pointer-type-def type-id='2dd1267b' size-in-bits='64' id='713f5183'/>
    <qualified-type-def type-id='2a63cbe2' const='yes' id='f46f6e4b'/>
    <pointer-type-def type-id='f46f6e4b' size-in-bits='64' id='2c6ac2b3'/>
    <qualified-type-def type-id='6342c1db' const='yes' id='3c059d6b'/>
    <pointer-type-def type-id='3c059d6b' size-in-bits='64' id='bdd68d53'/>
    <qualified-type-def type-id='cd66cbb5' const='yes' id='a44d0f05'/>
    <pointer-type-def type-id='a44d0f05' size-in-bits='64' id='d44ee6fd'/>
    <qualified-type-def type-id='4cd58439' const='yes' id='fcebac38'/>
    <pointer-type-def type-id='fcebac38' size-in-bits='64' id='38ffe056'/>
    <qualified-type-def type-id='002ac4a6' const='yes' id='ea86de29'/>
    <pointer-type-def type-id='ea86de29' size-in-bits='64' id='354f7eb9'/>
    <pointer-type-def type-id='a0eb0f08' size-in-bits='64' id='7408d286'/>
    <pointer-type-def type-id='ba6c0b78' size-in-bits='64' id='d64d447e'/>
    <pointer-type-def type-id='bdab56a2' size-in-bits='64' id='31263130'/>
    <pointer-type-def type-id='31263130' size-in-bits='64' id='791f4bee'/>
    <pointer-type-def type-id='7169f97b' size-in-bits='64' id='b436030b'/>
    <pointer-type-def type-id='2a63cbe2' size-in-bits='64' id='6fc5c6b0'/>
    <pointer-type-def type-id='411481be' size-in-bits='64' id='37655844'/>
    <pointer-type-def type-id='37655844' size-in-bits='64' id='a28a352a'/>
    <pointer-type-def type-id='f14a0e89' size-in-bits='64' id='64af8674'/>
    <pointer-type-def type-id='8b7e1346' size-in-bits='64' id='7d4ed67b'/>
    <pointer-type-def type-id='d047a845' size-in-bits='64' id='36360465'/>
    <pointer-type-def type-id='f7731447' size-in-bits='64' id='698982af'/>
    <pointer-type-def type-id='7d2ac107' size-in-bits='64' id='de7a146f'/>
    <pointer-type-def type-id='9c313c2d' size-in-bits='64' id='5d6479ae'/>
    <pointer-type-def type-id='002ac4a6' size-in-bits='64' id='cf536864'/>
    <pointer-type-def type-id='e1a97d6f' size-in-bits='64' id='835ce2f7'/>
    <pointer-type-def type-id='28e56ca1' size-in-bits='64' id='7b4b8abd'/>
    <pointer-type-def type-id='19d719a4' size-in-bits='64' id='c7a246d6'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <qualified-type-def type-id='eaa32e2f' const='yes' id='83be723c'/>
    <pointer-type-def type-id='83be723c' size-in-bits='64' id='7acd98a2'/>
    <pointer-type-def type-id='eaa32e2f' size-in-bits='64' id='63e171df'/>
    <class-decl name='simulator' is-struct='yes' visibility='default' is-declaration-only='yes' id='d047a845'/>
    <type-decl name='void' id='48b5725f'/>
    <class-decl name='text' is-struct='yes' visibility='default' is-declaration-only='yes' id='32f5abd6'/>
    <class-decl name='strings' is-struct='yes' visibility='default' is-declaration-only='yes' id='0638c149'/>
    <class-decl name='symbol' is-struct='yes' visibility='default' is-declaration-only='yes' id='4cd58439'/>
    <class-decl name='api' is-struct='yes' visibility='default' is-declaration-only='yes' id='b0114daf'/>
    <class-decl name='table' is-struct='yes' visibility='default' is-declaration-only='yes' id='f7731447'/>
    <class-decl name='pgpu_driver' is-struct='yes' visibility='default' is-declaration-only='yes' id='7f6e5abe'/>
    <class-decl name='trace_observer' is-struct='yes' visibility='default' is-declaration-only='yes' id='74c4a9ad'/>
    <class-decl name='tracer' is-struct='yes' visibility='default' is-declaration-only='yes' id='fd1f8b7c'/>
    <function-decl name='pgpu_mock_define_kernel' mangled-name='pgpu_mock_define_kernel' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_mock_define_kernel@@POLYGPU_1.0'>
      <parameter type-id='64af8674'/>
      <parameter type-id='bdd68d53'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pgpu_mock_define_variable' mangled-name='pgpu_mock_define_variable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_mock_define_variable@@POLYGPU_1.0'>
      <parameter type-id='64af8674'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pgpu_mock_set_compile_log' mangled-name='pgpu_mock_set_compile_log' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_mock_set_compile_log@@POLYGPU_1.0'>
      <parameter type-id='64af8674'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-type size-in-bits='64' id='947bf280'>
      <parameter type-id='d44ee6fd'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='28e56ca1'>
      <parameter type-id='64af8674'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='19d719a4'>
      <parameter type-id='698982af'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='../src/mock/expect.c' language='LANG_C11'>
    <type-decl name='variadic parameter type' id='2c1145c5'/>
    <function-decl name='pgpu_mock_expect' mangled-name='pgpu_mock_expect' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_mock_expect@@POLYGPU_1.0'>
      <parameter type-id='64af8674'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='80f4b756'/>
      <parameter is-variadic='yes'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='pgpu_mock_count' mangled-name='pgpu_mock_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_mock_count@@POLYGPU_1.0'>
      <parameter type-id='64af8674'/>
      <parameter type-id='80f4b756'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='pgpu_mock_calls' mangled-name='pgpu_mock_calls' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_mock_calls@@POLYGPU_1.0'>
      <parameter type-id='64af8674'/>
      <parameter type-id='8f92235e'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='pgpu_mock_forget' mangled-name='pgpu_mock_forget' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_mock_forget@@POLYGPU_1.0'>
      <parameter type-id='64af8674'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pgpu_mock_bytes' mangled-name='pgpu_mock_bytes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_mock_bytes@@POLYGPU_1.0'>
      <parameter type-id='64af8674'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='pgpu_mock_string' mangled-name='pgpu_mock_string' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_mock_string@@POLYGPU_1.0'>
      <parameter type-id='64af8674'/>
      <parameter type-id='80f4b756'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/mock/golden.c' language='LANG_C11'>
    <function-decl name='pgpu_mock_expect_file' mangled-name='pgpu_mock_expect_file' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_mock_expect_file@@POLYGPU_1.0'>
      <parameter type-id='64af8674'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='80f4b756'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/mock/launch.c' language='LANG_C11'>
    <function-decl name='pgpu_mock_variable' mangled-name='pgpu_mock_variable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_mock_variable@@POLYGPU_1.0'>
      <parameter type-id='64af8674'/>
      <parameter type-id='80f4b756'/>
      <return type-id='eaa32e2f'/>
    </function-decl>
    <function-decl name='pgpu_mock_get_launch' mangled-name='pgpu_mock_get_launch' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_mock_get_launch@@POLYGPU_1.0'>
      <parameter type-id='64af8674'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='d44ee6fd'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/mock/mock.c' language='LANG_C11'>
    <enum-decl name='pgpu_mock_profile' id='ca87456b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PGPU_MOCK_H100' value='0'/>
      <enumerator name='PGPU_MOCK_COMPUTE_55' value='1'/>
      <enumerator name='PGPU_MOCK_MI250' value='2'/>
      <enumerator name='PGPU_MOCK_MI300' value='3'/>
      <enumerator name='PGPU_MOCK_OPENCL_GPU' value='4'/>
    </enum-decl>
    <class-decl name='pgpu_mock_options' size-in-bits='384' is-struct='yes' visibility='default' id='dd6c6157'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='profile' type-id='4363cbbf' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='device_count' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='driver_version' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='max_threads_per_block' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='max_shared_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='memory_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='architecture' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='pgpu_mock_options' type-id='dd6c6157' id='d185c7ec'/>
    <typedef-decl name='pgpu_mock_profile' type-id='ca87456b' id='4363cbbf'/>
    <qualified-type-def type-id='1b7f87a5' const='yes' id='7ddd7f35'/>
    <pointer-type-def type-id='7ddd7f35' size-in-bits='64' id='42af1dcd'/>
    <qualified-type-def type-id='b2d34c1e' const='yes' id='9b1fbf2e'/>
    <pointer-type-def type-id='9b1fbf2e' size-in-bits='64' id='36f9b34c'/>
    <qualified-type-def type-id='d185c7ec' const='yes' id='42b4b81c'/>
    <pointer-type-def type-id='42b4b81c' size-in-bits='64' id='387dfd02'/>
    <qualified-type-def type-id='51e3028d' const='yes' id='e467989d'/>
    <pointer-type-def type-id='e467989d' size-in-bits='64' id='46156815'/>
    <function-decl name='pgpu_mock_create' mangled-name='pgpu_mock_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_mock_create@@POLYGPU_1.0'>
      <parameter type-id='387dfd02'/>
      <return type-id='64af8674'/>
    </function-decl>
    <function-decl name='pgpu_mock_release' mangled-name='pgpu_mock_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_mock_release@@POLYGPU_1.0'>
      <parameter type-id='64af8674'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pgpu_mock_driver' mangled-name='pgpu_mock_driver' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_mock_driver@@POLYGPU_1.0'>
      <parameter type-id='64af8674'/>
      <return type-id='42af1dcd'/>
    </function-decl>
    <function-decl name='pgpu_mock_get_totals' mangled-name='pgpu_mock_get_totals' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_mock_get_totals@@POLYGPU_1.0'>
      <parameter type-id='64af8674'/>
      <return type-id='46156815'/>
    </function-decl>
    <function-decl name='pgpu_mock_verify_use' mangled-name='pgpu_mock_verify_use' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_mock_verify_use@@POLYGPU_1.0'>
      <parameter type-id='64af8674'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='pgpu_mock_verify' mangled-name='pgpu_mock_verify' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_mock_verify@@POLYGPU_1.0'>
      <parameter type-id='64af8674'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='pgpu_mock_fail' mangled-name='pgpu_mock_fail' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_mock_fail@@POLYGPU_1.0'>
      <parameter type-id='64af8674'/>
      <parameter type-id='36f9b34c'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='pgpu_mock_remove_symbol' mangled-name='pgpu_mock_remove_symbol' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_mock_remove_symbol@@POLYGPU_1.0'>
      <parameter type-id='64af8674'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/mock/queue.c' language='LANG_C11'>
    <qualified-type-def type-id='a0eb0f08' const='yes' id='c80c3491'/>
    <pointer-type-def type-id='c80c3491' size-in-bits='64' id='a6370261'/>
    <function-decl name='pgpu_mock_script_clock' mangled-name='pgpu_mock_script_clock' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_mock_script_clock@@POLYGPU_1.0'>
      <parameter type-id='64af8674'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pgpu_mock_crash_next_kernel' mangled-name='pgpu_mock_crash_next_kernel' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_mock_crash_next_kernel@@POLYGPU_1.0'>
      <parameter type-id='64af8674'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='pgpu_mock_hang' mangled-name='pgpu_mock_hang' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_mock_hang@@POLYGPU_1.0'>
      <parameter type-id='64af8674'/>
      <parameter type-id='c894953d'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/mock/sweep.c' language='LANG_C11'>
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
    <typedef-decl name='pgpu_mock_scenario' type-id='0b29934f' id='d3fb2f20'/>
    <typedef-decl name='pgpu_status' type-id='e25ca2e5' id='463a5ef9'/>
    <pointer-type-def type-id='d3fb2f20' size-in-bits='64' id='65c737a1'/>
    <function-decl name='pgpu_mock_sweep' mangled-name='pgpu_mock_sweep' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_mock_sweep@@POLYGPU_1.0'>
      <parameter type-id='387dfd02'/>
      <parameter type-id='65c737a1'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-type size-in-bits='64' id='0b29934f'>
      <parameter type-id='64af8674'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='463a5ef9'/>
    </function-type>
  </abi-instr>
</abi-corpus>
