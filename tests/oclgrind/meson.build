oclgrind = find_program('oclgrind', required: false)
if oclgrind.found()
  watched = find_program('under-oclgrind')
  test('oclgrind-conformance', watched, args: [conformance, 'opencl'], workdir: root, timeout: 900, suite: ['oclgrind', 'long'])
  test('oclgrind-demo', watched, args: [demo, 'opencl', '48'], timeout: 300, suite: ['oclgrind', 'long'])
else
  test('oclgrind', absent, args: ['oclgrind', 'it is not installed'])
endif
