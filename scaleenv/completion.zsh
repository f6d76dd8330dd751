#compdef scaleenv

_arguments -S \
  '--exceptions=-[what a failing CUDA call does besides returning its code]:mode:(off throw print)' \
  '--detect-leaks[check for leaked objects at exit]' \
  '--device=-[where kernels run]:device:(@SCALE_DEVICE@)' \
  '--require-device[never run kernels on the CPU]' \
  '--registry=-[what a bad free does besides returning its code]:mode:(@SCALE_REGISTRY@)' \
  '--strict[print errors, detect leaks, require a device, and stop at a bad free]' \
  '--target=-[what nvcc compiles for]:targets:_values -s , target host @AMD_TARGETS@' \
  '--interop=-[the route that graphics objects must take]:route:(@SCALE_INTEROP@)' \
  '--log=-[what to trace]:topics:_values -s , topic @SCALE_LOG@' \
  '--trace=-[write a timeline]:file:_files' \
  '--profile[print where the time went at exit]' \
  '--at=-[show the toolkit to the command at this path too]:folder:_directories' \
  '--print[print the variables, ready for eval]' \
  '(- *)--help[show the options]' \
  '(- *)--version[show the version]' \
  '(-)1:command:_command_names -e' \
  '*::arguments:_normal'
