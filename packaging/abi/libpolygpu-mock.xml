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
    <class-decl name='pgpu_mock_kernel' size-in-bits='640' is-struct='yes' visibility='default' id='f184878a'>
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
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='cluster' type-id='c5bff621' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='pgpu_mock_launch' size-in-bits='896' is-struct='yes' visibility='default' id='65dacaec'>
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
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='cluster' type-id='c5bff621' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='is_cooperative' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__uint32_t' type-id='f0981eeb' id='62f1140c'/>
    <typedef-decl name='__uint64_t' type-id='f0981eec' id='8910171f'/>
    <typedef-decl name='pgpu_mock' type-id='6fab4f0e' id='f14a0e89'/>
    <typedef-decl name='pgpu_mock_body' type-id='947bf280' id='8b7e1346'/>
    <typedef-decl name='pgpu_mock_kernel' type-id='f184878a' id='6342c1db'/>
    <typedef-decl name='pgpu_mock_launch' type-id='65dacaec' id='cd66cbb5'/>
    <typedef-decl name='size_t' type-id='f0981eec' id='b59d7dce'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='192' id='c5bff621'>
      <subrange length='3' type-id='f0981eec' id='56f209d2'/>
    </array-type-def>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eeb'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eec'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <qualified-type-def type-id='6342c1db' const='yes' id='3c059d6b'/>
    <pointer-type-def type-id='3c059d6b' size-in-bits='64' id='bdd68d53'/>
    <qualified-type-def type-id='cd66cbb5' const='yes' id='a44d0f05'/>
    <pointer-type-def type-id='a44d0f05' size-in-bits='64' id='d44ee6fd'/>
    <pointer-type-def type-id='f14a0e89' size-in-bits='64' id='64af8674'/>
    <pointer-type-def type-id='8b7e1346' size-in-bits='64' id='7d4ed67b'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <qualified-type-def type-id='eaa32e2f' const='yes' id='83be723c'/>
    <pointer-type-def type-id='83be723c' size-in-bits='64' id='7acd98a2'/>
    <type-decl name='void' id='48b5725f'/>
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
    <class-decl name='pgpu_mock' is-struct='yes' visibility='default' is-declaration-only='yes' id='6fab4f0e'/>
    <function-type size-in-bits='64' id='947bf280'>
      <parameter type-id='d44ee6fd'/>
      <parameter type-id='eaa32e2f'/>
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
  <abi-instr address-size='64' path='../src/mock/factory/create.c' language='LANG_C11'>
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
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <qualified-type-def type-id='d185c7ec' const='yes' id='42b4b81c'/>
    <pointer-type-def type-id='42b4b81c' size-in-bits='64' id='387dfd02'/>
    <function-decl name='pgpu_mock_create' mangled-name='pgpu_mock_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_mock_create@@POLYGPU_1.0'>
      <parameter type-id='387dfd02'/>
      <return type-id='64af8674'/>
    </function-decl>
    <function-decl name='pgpu_mock_release' mangled-name='pgpu_mock_release' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='pgpu_mock_release@@POLYGPU_1.0'>
      <parameter type-id='64af8674'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../src/mock/factory/every_fault.c' language='LANG_C11'>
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
  <abi-instr address-size='64' path='../src/mock/faults.c' language='LANG_C11'>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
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
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='pgpu_mock_fault' type-id='78d1dcf5' id='b2d34c1e'/>
    <qualified-type-def type-id='b2d34c1e' const='yes' id='9b1fbf2e'/>
    <pointer-type-def type-id='9b1fbf2e' size-in-bits='64' id='36f9b34c'/>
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
    <typedef-decl name='pgpu_driver' type-id='7f6e5abe' id='1b7f87a5'/>
    <typedef-decl name='pgpu_mock_totals' type-id='bd3c4610' id='51e3028d'/>
    <qualified-type-def type-id='1b7f87a5' const='yes' id='7ddd7f35'/>
    <pointer-type-def type-id='7ddd7f35' size-in-bits='64' id='42af1dcd'/>
    <qualified-type-def type-id='51e3028d' const='yes' id='e467989d'/>
    <pointer-type-def type-id='e467989d' size-in-bits='64' id='46156815'/>
    <class-decl name='pgpu_driver' is-struct='yes' visibility='default' is-declaration-only='yes' id='7f6e5abe'/>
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
  </abi-instr>
  <abi-instr address-size='64' path='../src/mock/queue.c' language='LANG_C11'>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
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
</abi-corpus>
