# What the runtime's .deb puts on the system's own paths. nvcc, libcudart and libcuda stay off them, since NVIDIA's
# packages have those names.
function(link_from_system link target)
  cmake_path(GET link PARENT_PATH folder)
  file(MAKE_DIRECTORY ${CPACK_TEMPORARY_DIRECTORY}/runtime${folder})
  file(CREATE_LINK ${CPACK_PACKAGING_INSTALL_PREFIX}/${target} ${CPACK_TEMPORARY_DIRECTORY}/runtime${link} SYMBOLIC)
endfunction()

foreach(file bin/scaleenv bin/scaleinfo share/bash-completion/completions/scaleenv share/zsh/vendor-completions/_scaleenv)
  link_from_system(/usr/${file} ${file})
endforeach()
foreach(library libvernier.so.1 libvernier-interop.so)
  link_from_system(/usr/lib/x86_64-linux-gnu/${library} lib64/${library})
endforeach()
