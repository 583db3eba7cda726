// The same program, compiled as separate functions and linked: its calls and variables are relocated.
#define control_forms linked_calls
#include "control_forms.cu"
