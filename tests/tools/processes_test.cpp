// Several processes: IPC, and MPI.

#include "tests/tools/shell.h"

namespace vernier::tests {
namespace {

class Processes : public ShellTest {};

TEST_F(Processes, ShareMemoryPoolsAndEvents) {
  buildProgram(
      R"(#include <unistd.h>
      #include <sys/wait.h>
      __global__ void slowAdd(int* p, int n) { for (int i = 0; i < 1000; ++i) __nanosleep(1000); *p += n; }
      struct Handles { cudaIpcMemHandle_t memory, freed; cudaIpcEventHandle_t event; cudaMemPoolPtrExportData pooled; int pool; } handles;)",
      R"(int down[2], up[2]; pipe(down); pipe(up); int *plain, *pooled; cudaEvent_t event; cudaMemPool_t pool; char turn;
      const auto kFd = cudaMemHandleTypePosixFileDescriptor;
      if (const pid_t parent = getpid(); fork() == 0) {
        read(down[0], &handles, sizeof handles);
        void* stale; SHOW(cudaIpcOpenMemHandle(&stale, handles.freed, 1)); fflush(stdout);
        scale::Exception::setMode(scale::ExceptionMode::THROW);
        char path[64]; sprintf(path, "/proc/%d/fd/%d", parent, handles.pool);
        cudaMemPoolImportFromShareableHandle(&pool, (void*)(long)fileno(fopen(path, "r")), kFd, 0);
        cudaMemPoolImportPointer((void**)&pooled, pool, &handles.pooled);
        cudaIpcOpenMemHandle((void**)&plain, handles.memory, 1); cudaIpcOpenEventHandle(&event, handles.event);
        slowAdd<<<1, 1>>>(plain, 2); slowAdd<<<1, 1>>>(pooled, 3); cudaEventRecord(event); write(up[1], &turn, 1);
        cudaIpcCloseMemHandle(plain); cudaFree(pooled); return 0;
      }
      scale::Exception::setMode(scale::ExceptionMode::THROW);
      cudaMemPoolProps properties = {cudaMemAllocationTypePinned, kFd, {cudaMemLocationTypeDevice, 0}};
      cudaMemPoolCreate(&pool, &properties); cudaMallocAsync(&pooled, 4, pool, 0); cudaMalloc(&plain, 4);
      int values[] = {40, 50}; cudaMemcpy(plain, values, 4, cudaMemcpyDefault); cudaMemcpy(pooled, values + 1, 4, cudaMemcpyDefault);
      void* large; cudaMalloc(&large, 8 << 20); cudaIpcGetMemHandle(&handles.freed, large); cudaFree(large);
      cudaEventCreate(&event, cudaEventInterprocess | cudaEventDisableTiming);
      cudaIpcGetMemHandle(&handles.memory, plain); cudaIpcGetEventHandle(&handles.event, event);
      cudaMemPoolExportToShareableHandle(&handles.pool, pool, kFd, 0); cudaMemPoolExportPointer(&handles.pooled, pooled);
      write(down[1], &handles, sizeof handles); close(up[1]); read(up[0], &turn, 1);
      cudaStreamWaitEvent(0, event);
      cudaMemcpy(values, plain, 4, cudaMemcpyDefault); cudaMemcpy(values + 1, pooled, 4, cudaMemcpyDefault);
      int status; wait(&status); printf("%d %d %d", values[0], values[1], status);)",
      "-w");
  EXPECT_EQ(output("timeout 60 ./a.out"), "cudaErrorInvalidResourceHandle\n42 53 0");
}

TEST_F(Processes, MpiTakesDevicePointersOnTheCpu) {
  buildProgram("#include <mpi.h>\n__global__ void fill(int* p, int n) { p[blockIdx.x] = n; }", R"(
      int rank, *mine, *sums, last; const int count = 1 << 18;
      MPI_Init(nullptr, nullptr); MPI_Comm_rank(MPI_COMM_WORLD, &rank);
      cudaMalloc(&mine, 4 * count); cudaMalloc(&sums, 4 * count); fill<<<count, 1>>>(mine, 20 + 2 * rank); cudaDeviceSynchronize();
      MPI_Allreduce(mine, sums, count, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
      cudaMemcpy(&last, sums + count - 1, 4, cudaMemcpyDeviceToHost); printf("%d\n", last); MPI_Finalize();)",
               "-forward-unknown-to-host-compiler $(mpicxx --showme:compile) $(mpicxx --showme:link)");
  EXPECT_EQ(output("timeout 120 mpirun --allow-run-as-root --oversubscribe --mca btl self,vader -n 2 scaleenv ./a.out"),
            "42\n42\n");
}

}  // namespace
}  // namespace vernier::tests
