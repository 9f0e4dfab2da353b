// The least that a header needs to give an error's message and code.
#include <string>
#include <system_error>
