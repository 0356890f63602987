test('cpp', executable('cpp-suite', 'suite.cpp', dependencies: [cmocka, polygpu_mock], override_options: ['cpp_std=c++17']), kwargs: driver_free)
