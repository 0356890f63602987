test('cpp', executable('cpp-suite', 'cpp.cpp', dependencies: [cmocka, polygpu_mock], override_options: ['cpp_std=c++17']), kwargs: driver_free)
