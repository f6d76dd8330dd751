/* The nodes of graphs. Part of cuda.h. */
#ifndef __VERNIER_DRIVER_GRAPH_NODES_H__
#define __VERNIER_DRIVER_GRAPH_NODES_H__

#define CU_KERNEL_NODE_ATTRIBUTE_ACCESS_POLICY_WINDOW CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW
#define CU_KERNEL_NODE_ATTRIBUTE_COOPERATIVE CU_LAUNCH_ATTRIBUTE_COOPERATIVE
#define CU_KERNEL_NODE_ATTRIBUTE_PRIORITY CU_LAUNCH_ATTRIBUTE_PRIORITY

typedef CUlaunchAttributeID CUkernelNodeAttrID;
typedef CUlaunchAttributeValue CUkernelNodeAttrValue;

typedef struct CUDA_KERNEL_NODE_PARAMS_v2_st {
  CUfunction func;
  unsigned int gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ, sharedMemBytes;
  void** kernelParams;
  void** extra;
  CUkernel kern;
  CUcontext ctx;
} CUDA_KERNEL_NODE_PARAMS_v2;

typedef CUDA_KERNEL_NODE_PARAMS_v2 CUDA_KERNEL_NODE_PARAMS;

typedef struct CUDA_MEMSET_NODE_PARAMS_st {
  CUdeviceptr dst;
  size_t pitch;
  unsigned int value, elementSize;
  size_t width, height;
} CUDA_MEMSET_NODE_PARAMS;

typedef struct CUDA_HOST_NODE_PARAMS_st {
  CUhostFn fn;
  void* userData;
} CUDA_HOST_NODE_PARAMS;

typedef struct CUDA_EXT_SEM_SIGNAL_NODE_PARAMS_st {
  CUexternalSemaphore* extSemArray;
  const CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS* paramsArray;
  unsigned int numExtSems;
} CUDA_EXT_SEM_SIGNAL_NODE_PARAMS;

typedef struct CUDA_EXT_SEM_WAIT_NODE_PARAMS_st {
  CUexternalSemaphore* extSemArray;
  const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS* paramsArray;
  unsigned int numExtSems;
} CUDA_EXT_SEM_WAIT_NODE_PARAMS;

typedef struct CUDA_MEM_ALLOC_NODE_PARAMS_v1_st {
  CUmemPoolProps poolProps;
  const CUmemAccessDesc* accessDescs;
  size_t accessDescCount, bytesize;
  CUdeviceptr dptr;
} CUDA_MEM_ALLOC_NODE_PARAMS;

__VERNIER_DRIVER_API CUresult cuGraphAddKernelNode_v2(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                                                      size_t count, const CUDA_KERNEL_NODE_PARAMS* parameters);
__VERNIER_DRIVER_API CUresult cuGraphKernelNodeGetParams_v2(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* parameters);
__VERNIER_DRIVER_API CUresult cuGraphKernelNodeSetParams_v2(CUgraphNode node,
                                                            const CUDA_KERNEL_NODE_PARAMS* parameters);
__VERNIER_DRIVER_API CUresult cuGraphExecKernelNodeSetParams_v2(CUgraphExec executable, CUgraphNode node,
                                                                const CUDA_KERNEL_NODE_PARAMS* parameters);
__VERNIER_DRIVER_API CUresult cuGraphKernelNodeGetAttribute(CUgraphNode node, CUkernelNodeAttrID id,
                                                            CUkernelNodeAttrValue* value);
__VERNIER_DRIVER_API CUresult cuGraphKernelNodeSetAttribute(CUgraphNode node, CUkernelNodeAttrID id,
                                                            const CUkernelNodeAttrValue* value);
__VERNIER_DRIVER_API CUresult cuGraphKernelNodeCopyAttributes(CUgraphNode to, CUgraphNode from);
__VERNIER_DRIVER_API CUresult cuGraphAddMemcpyNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                                                   size_t count, const CUDA_MEMCPY3D* parameters, CUcontext context);
__VERNIER_DRIVER_API CUresult cuGraphMemcpyNodeGetParams(CUgraphNode node, CUDA_MEMCPY3D* parameters);
__VERNIER_DRIVER_API CUresult cuGraphMemcpyNodeSetParams(CUgraphNode node, const CUDA_MEMCPY3D* parameters);
__VERNIER_DRIVER_API CUresult cuGraphExecMemcpyNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                                             const CUDA_MEMCPY3D* parameters, CUcontext context);
__VERNIER_DRIVER_API CUresult cuGraphAddMemsetNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                                                   size_t count, const CUDA_MEMSET_NODE_PARAMS* parameters,
                                                   CUcontext context);
__VERNIER_DRIVER_API CUresult cuGraphMemsetNodeGetParams(CUgraphNode node, CUDA_MEMSET_NODE_PARAMS* parameters);
__VERNIER_DRIVER_API CUresult cuGraphMemsetNodeSetParams(CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS* parameters);
__VERNIER_DRIVER_API CUresult cuGraphExecMemsetNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                                             const CUDA_MEMSET_NODE_PARAMS* parameters,
                                                             CUcontext context);
__VERNIER_DRIVER_API CUresult cuGraphAddHostNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                                                 size_t count, const CUDA_HOST_NODE_PARAMS* parameters);
__VERNIER_DRIVER_API CUresult cuGraphHostNodeGetParams(CUgraphNode node, CUDA_HOST_NODE_PARAMS* parameters);
__VERNIER_DRIVER_API CUresult cuGraphHostNodeSetParams(CUgraphNode node, const CUDA_HOST_NODE_PARAMS* parameters);
__VERNIER_DRIVER_API CUresult cuGraphExecHostNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                                           const CUDA_HOST_NODE_PARAMS* parameters);
__VERNIER_DRIVER_API CUresult cuGraphAddExternalSemaphoresSignalNode(CUgraphNode* node, CUgraph graph,
                                                                     const CUgraphNode* dependencies, size_t count,
                                                                     const CUDA_EXT_SEM_SIGNAL_NODE_PARAMS* parameters);
__VERNIER_DRIVER_API CUresult cuGraphExternalSemaphoresSignalNodeGetParams(CUgraphNode node,
                                                                           CUDA_EXT_SEM_SIGNAL_NODE_PARAMS* parameters);
__VERNIER_DRIVER_API CUresult
cuGraphExternalSemaphoresSignalNodeSetParams(CUgraphNode node, const CUDA_EXT_SEM_SIGNAL_NODE_PARAMS* parameters);
__VERNIER_DRIVER_API CUresult cuGraphExecExternalSemaphoresSignalNodeSetParams(
    CUgraphExec executable, CUgraphNode node, const CUDA_EXT_SEM_SIGNAL_NODE_PARAMS* parameters);
__VERNIER_DRIVER_API CUresult cuGraphAddExternalSemaphoresWaitNode(CUgraphNode* node, CUgraph graph,
                                                                   const CUgraphNode* dependencies, size_t count,
                                                                   const CUDA_EXT_SEM_WAIT_NODE_PARAMS* parameters);
__VERNIER_DRIVER_API CUresult cuGraphExternalSemaphoresWaitNodeGetParams(CUgraphNode node,
                                                                         CUDA_EXT_SEM_WAIT_NODE_PARAMS* parameters);
__VERNIER_DRIVER_API CUresult
cuGraphExternalSemaphoresWaitNodeSetParams(CUgraphNode node, const CUDA_EXT_SEM_WAIT_NODE_PARAMS* parameters);
__VERNIER_DRIVER_API CUresult cuGraphExecExternalSemaphoresWaitNodeSetParams(
    CUgraphExec executable, CUgraphNode node, const CUDA_EXT_SEM_WAIT_NODE_PARAMS* parameters);
__VERNIER_DRIVER_API CUresult cuGraphAddEventRecordNode(CUgraphNode* node, CUgraph graph,
                                                        const CUgraphNode* dependencies, size_t count, CUevent event);
__VERNIER_DRIVER_API CUresult cuGraphEventRecordNodeGetEvent(CUgraphNode node, CUevent* event);
__VERNIER_DRIVER_API CUresult cuGraphEventRecordNodeSetEvent(CUgraphNode node, CUevent event);
__VERNIER_DRIVER_API CUresult cuGraphExecEventRecordNodeSetEvent(CUgraphExec executable, CUgraphNode node,
                                                                 CUevent event);
__VERNIER_DRIVER_API CUresult cuGraphAddEventWaitNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                                                      size_t count, CUevent event);
__VERNIER_DRIVER_API CUresult cuGraphEventWaitNodeGetEvent(CUgraphNode node, CUevent* event);
__VERNIER_DRIVER_API CUresult cuGraphEventWaitNodeSetEvent(CUgraphNode node, CUevent event);
__VERNIER_DRIVER_API CUresult cuGraphExecEventWaitNodeSetEvent(CUgraphExec executable, CUgraphNode node, CUevent event);
__VERNIER_DRIVER_API CUresult cuGraphAddEmptyNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                                                  size_t count);
__VERNIER_DRIVER_API CUresult cuGraphAddChildGraphNode(CUgraphNode* node, CUgraph graph,
                                                       const CUgraphNode* dependencies, size_t count, CUgraph child);
__VERNIER_DRIVER_API CUresult cuGraphChildGraphNodeGetGraph(CUgraphNode node, CUgraph* child);
__VERNIER_DRIVER_API CUresult cuGraphExecChildGraphNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                                                 CUgraph child);
__VERNIER_DRIVER_API CUresult cuGraphAddMemAllocNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                                                     size_t count, CUDA_MEM_ALLOC_NODE_PARAMS* parameters);
__VERNIER_DRIVER_API CUresult cuGraphMemAllocNodeGetParams(CUgraphNode node, CUDA_MEM_ALLOC_NODE_PARAMS* parameters);
__VERNIER_DRIVER_API CUresult cuGraphAddMemFreeNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* dependencies,
                                                    size_t count, CUdeviceptr pointer);
__VERNIER_DRIVER_API CUresult cuGraphMemFreeNodeGetParams(CUgraphNode node, CUdeviceptr* pointer);

#endif
