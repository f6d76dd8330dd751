/* What Vernier offers beyond CUDA. */
#ifndef __VERNIER_SCALE_H__
#define __VERNIER_SCALE_H__

#include "cuda_runtime_api.h"

/* Each of these overrides a variable, and takes its values. They may come before any CUDA call. */

/* SCALE_EXCEPTIONS */
__VERNIER_API cudaError_t scaleSetExceptionMode(int mode);
/* SCALE_DETECT_LEAKS. An object that was made while it was off is reported without its caller. */
__VERNIER_API cudaError_t scaleSetLeakDetection(int enabled);
/* SCALE_DEVICE. It fails once a CUDA call has chosen a device. */
__VERNIER_API cudaError_t scaleSetDeviceChoice(const char* choice);
/* SCALE_REQUIRE_DEVICE */
__VERNIER_API cudaError_t scaleRequireDevice(int required);
/* SCALE_REGISTRY */
__VERNIER_API cudaError_t scaleSetRegistryMode(const char* mode);
/* SCALE_INTEROP */
__VERNIER_API cudaError_t scaleSetInteropRoute(const char* route);
/* SCALE_LOG */
__VERNIER_API cudaError_t scaleSetLog(const char* topics);

/* Like cudaPeekAtLastError, with the sentence that explains the error. That is good until this thread's next call. */
__VERNIER_API cudaError_t scalePeekAtLastError(const char** message);

/* Sets *result to 1 when the CPU stands in for a GPU, and to 0 otherwise. */
__VERNIER_API cudaError_t scaleIsHostFallback(int* result);
/* What nvcc's -arch calls the device, such as "gfx1100" or "host". */
__VERNIER_API cudaError_t scaleDeviceGetTarget(const char** target, int device);

typedef void (*scaleTroubleCallback)(const char* problem, const char* remedy, void* userData);
/* Calls back for each thing on this machine that keeps programs from a GPU, or slows them. Needs no device. */
__VERNIER_API cudaError_t scaleDiagnose(scaleTroubleCallback callback, void* userData);

/* Names the allocation that holds the byte, in messages and reports. The label is copied. */
__VERNIER_API cudaError_t scaleSetAllocationLabel(const void* pointer, const char* label);
/* Of what the program has allocated or registered, on every device and the host. Either pointer may be null. */
__VERNIER_API cudaError_t scaleGetLiveAllocations(size_t* count, size_t* bytes);
/* Lists those allocations, and arrays, on stderr. */
__VERNIER_API cudaError_t scaleReportAllocations(void);

/* The route that a registered resource takes, such as "mapped", and why. Both strings live as long as the resource.
 * `reason` may be null. */
__VERNIER_API cudaError_t scaleGraphicsResourceGetRoute(const char** route, const char** reason,
                                                        cudaGraphicsResource_t resource);

struct scaleDmabufPlane {
  int fd;
  unsigned int offset, pitch;
};

/* `fourcc` and `modifier` are those of <drm_fourcc.h>. A fourcc of 0 means the bytes from the first plane's offset on.
 */
struct scaleDmabufDesc {
  unsigned int width, height, fourcc, planeCount;
  unsigned long long modifier;
  struct scaleDmabufPlane planes[4];
};

/* Makes a graphics resource of any DMABUF, with no copy. The descriptors stay the caller's. Its pointer is the first
 * plane's, and the layers of cudaGraphicsSubResourceGetMappedArray are the planes. It can be used without a map, which
 * only puts a stream behind the work that drivers have queued on the buffer. */
__VERNIER_API cudaError_t scaleGraphicsRegisterDmabuf(cudaGraphicsResource_t* resource,
                                                      const struct scaleDmabufDesc* description, unsigned int flags);

/* Gives a new DMABUF that holds an allocation of cudaMalloc at *offset. It may hold other allocations too. */
__VERNIER_API cudaError_t scaleExportDmabuf(int* fd, size_t* offset, void* pointer);

#ifdef __cplusplus
#include <stdexcept>
#if __cplusplus >= 201703L
#include <optional>
#endif

namespace scale {

enum class ExceptionMode { OFF, THROW, PRINT };
enum class DeviceChoice { AUTO, AMD, HOST };
enum class RegistryMode { WARN, ERROR, OFF };

// The tag gives last() a symbol for each form of its result, so that files of different standards can be linked.
#if __cplusplus >= 201703L
class __attribute__((visibility("default"), abi_tag("optional"))) LastException;
#else
class __attribute__((visibility("default"), abi_tag("plain"))) LastException;
#endif

/// What a failing call throws under SCALE_EXCEPTIONS=1.
class __attribute__((visibility("default"))) Exception : public std::runtime_error {
 public:
  Exception(cudaError_t code, const char* message) : std::runtime_error(message), code_(code) {}
  /// With this, a std::optional that is given last() would have a value even when nothing has failed.
  explicit Exception(const LastException&) = delete;

  cudaError_t code() const { return code_; }

  static void setMode(ExceptionMode mode) { scaleSetExceptionMode(static_cast<int>(mode)); }

  /// The thread's latest failure in either API, in any mode.
  static LastException last();

 private:
  cudaError_t code_;
};

/// Both an Exception and an optional one. With no failure the first has the code cudaSuccess, and the second is empty.
#if __cplusplus >= 201703L
class LastException : public Exception, public std::optional<Exception> {
 public:
  LastException(cudaError_t error, const char* message) : Exception(error, message) {
    if (error != cudaSuccess) emplace(error, message);
  }
  using std::optional<Exception>::operator=;
};
#else
class LastException : public Exception {
 public:
  LastException(cudaError_t error, const char* message) : Exception(error, message) {}

  bool has_value() const { return code() != cudaSuccess; }
  explicit operator bool() const { return has_value(); }
  const Exception& operator*() const { return *this; }
  const Exception* operator->() const { return this; }
  const Exception& value() const { return *this; }
};
#endif

inline LastException Exception::last() {
  const char* message = "the runtime's core library is missing or too old";
  const cudaError_t error = scalePeekAtLastError(&message);
  return LastException(error, error != cudaSuccess ? message : "no error");
}

inline cudaError_t setLeakDetection(bool enabled) { return scaleSetLeakDetection(enabled); }
inline cudaError_t requireDevice(bool required = true) { return scaleRequireDevice(required); }
inline cudaError_t setLog(const char* topics) { return scaleSetLog(topics); }

inline cudaError_t setDeviceChoice(DeviceChoice choice) {
  return scaleSetDeviceChoice(choice == DeviceChoice::AUTO ? "auto" : choice == DeviceChoice::AMD ? "amd" : "host");
}

inline cudaError_t setRegistryMode(RegistryMode mode) {
  return scaleSetRegistryMode(mode == RegistryMode::WARN ? "warn" : mode == RegistryMode::ERROR ? "error" : "off");
}

inline bool isHostFallback() {
  int result = 0;
  return scaleIsHostFallback(&result) == cudaSuccess && result != 0;
}

struct LiveAllocations {
  size_t count;
  size_t bytes;
};

inline LiveAllocations liveAllocations() {
  LiveAllocations live = {0, 0};
  scaleGetLiveAllocations(&live.count, &live.bytes);
  return live;
}

inline cudaError_t setLabel(const void* pointer, const char* label) { return scaleSetAllocationLabel(pointer, label); }
inline cudaError_t reportAllocations() { return scaleReportAllocations(); }

}  // namespace scale
#endif

#endif
