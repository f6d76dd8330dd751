/* The calls for graphs. Part of cuda_runtime_api.h. */
#ifndef __VERNIER_GRAPH_API_H__
#define __VERNIER_GRAPH_API_H__

/* Graphs */
__VERNIER_API cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned int flags);
__VERNIER_API cudaError_t cudaGraphDestroy(cudaGraph_t graph);
__VERNIER_API cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph);
__VERNIER_API cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* node, cudaGraphNode_t original, cudaGraph_t clone);
__VERNIER_API cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count);
__VERNIER_API cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count);
__VERNIER_API cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                                            size_t* count);
__VERNIER_API cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                   const cudaGraphNode_t* to, size_t count);
__VERNIER_API cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                      const cudaGraphNode_t* to, size_t count);
__VERNIER_API cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned int flags);
__VERNIER_API cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node);
__VERNIER_API cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType* type);
__VERNIER_API cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count);
__VERNIER_API cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count);

/* Graph nodes */
__VERNIER_API cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                 const cudaGraphNode_t* dependencies, size_t count,
                                                 const struct cudaKernelNodeParams* parameters);
__VERNIER_API cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, struct cudaKernelNodeParams* parameters);
__VERNIER_API cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                                       const struct cudaKernelNodeParams* parameters);
__VERNIER_API cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                           const struct cudaKernelNodeParams* parameters);
__VERNIER_API cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                 const cudaGraphNode_t* dependencies, size_t count,
                                                 const struct cudaMemcpy3DParms* parameters);
__VERNIER_API cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, struct cudaMemcpy3DParms* parameters);
__VERNIER_API cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
                                                       const struct cudaMemcpy3DParms* parameters);
__VERNIER_API cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                           const struct cudaMemcpy3DParms* parameters);
__VERNIER_API cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                 const cudaGraphNode_t* dependencies, size_t count,
                                                 const struct cudaMemsetParams* parameters);
__VERNIER_API cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, struct cudaMemsetParams* parameters);
__VERNIER_API cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const struct cudaMemsetParams* parameters);
__VERNIER_API cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                           const struct cudaMemsetParams* parameters);
__VERNIER_API cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                               const cudaGraphNode_t* dependencies, size_t count,
                                               const struct cudaHostNodeParams* parameters);
__VERNIER_API cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, struct cudaHostNodeParams* parameters);
__VERNIER_API cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const struct cudaHostNodeParams* parameters);
__VERNIER_API cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                         const struct cudaHostNodeParams* parameters);
__VERNIER_API cudaError_t
cudaGraphAddExternalSemaphoresSignalNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                         size_t count, const struct cudaExternalSemaphoreSignalNodeParams* parameters);
__VERNIER_API cudaError_t cudaGraphExternalSemaphoresSignalNodeGetParams(
    cudaGraphNode_t node, struct cudaExternalSemaphoreSignalNodeParams* parameters);
__VERNIER_API cudaError_t cudaGraphExternalSemaphoresSignalNodeSetParams(
    cudaGraphNode_t node, const struct cudaExternalSemaphoreSignalNodeParams* parameters);
__VERNIER_API cudaError_t cudaGraphExecExternalSemaphoresSignalNodeSetParams(
    cudaGraphExec_t executable, cudaGraphNode_t node, const struct cudaExternalSemaphoreSignalNodeParams* parameters);
__VERNIER_API cudaError_t
cudaGraphAddExternalSemaphoresWaitNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                       size_t count, const struct cudaExternalSemaphoreWaitNodeParams* parameters);
__VERNIER_API cudaError_t cudaGraphExternalSemaphoresWaitNodeGetParams(
    cudaGraphNode_t node, struct cudaExternalSemaphoreWaitNodeParams* parameters);
__VERNIER_API cudaError_t cudaGraphExternalSemaphoresWaitNodeSetParams(
    cudaGraphNode_t node, const struct cudaExternalSemaphoreWaitNodeParams* parameters);
__VERNIER_API cudaError_t cudaGraphExecExternalSemaphoresWaitNodeSetParams(
    cudaGraphExec_t executable, cudaGraphNode_t node, const struct cudaExternalSemaphoreWaitNodeParams* parameters);
__VERNIER_API cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph,
                                                   const cudaGraphNode_t* dependencies, size_t count, void* to,
                                                   const void* from, size_t bytes, enum cudaMemcpyKind kind);
__VERNIER_API cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* to, const void* from, size_t bytes,
                                                         enum cudaMemcpyKind kind);
__VERNIER_API cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node, void* to,
                                                             const void* from, size_t bytes, enum cudaMemcpyKind kind);
__VERNIER_API cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                                         const cudaGraphNode_t* dependencies, size_t count,
                                                         const void* symbol, const void* from, size_t bytes,
                                                         size_t offset, enum cudaMemcpyKind kind);
__VERNIER_API cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void* symbol,
                                                               const void* from, size_t bytes, size_t offset,
                                                               enum cudaMemcpyKind kind);
__VERNIER_API cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                                   const void* symbol, const void* from, size_t bytes,
                                                                   size_t offset, enum cudaMemcpyKind kind);
__VERNIER_API cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                                           const cudaGraphNode_t* dependencies, size_t count, void* to,
                                                           const void* symbol, size_t bytes, size_t offset,
                                                           enum cudaMemcpyKind kind);
__VERNIER_API cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* to, const void* symbol,
                                                                 size_t bytes, size_t offset, enum cudaMemcpyKind kind);
__VERNIER_API cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                                     void* to, const void* symbol, size_t bytes,
                                                                     size_t offset, enum cudaMemcpyKind kind);
__VERNIER_API cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                      const cudaGraphNode_t* dependencies, size_t count,
                                                      cudaEvent_t event);
__VERNIER_API cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event);
__VERNIER_API cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event);
__VERNIER_API cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                               cudaEvent_t event);
__VERNIER_API cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                    const cudaGraphNode_t* dependencies, size_t count,
                                                    cudaEvent_t event);
__VERNIER_API cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event);
__VERNIER_API cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event);
__VERNIER_API cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                             cudaEvent_t event);
__VERNIER_API cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID id,
                                                          cudaLaunchAttributeValue* value);
__VERNIER_API cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID id,
                                                          const cudaLaunchAttributeValue* value);
__VERNIER_API cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from);
__VERNIER_API cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                const cudaGraphNode_t* dependencies, size_t count);
__VERNIER_API cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                     const cudaGraphNode_t* dependencies, size_t count,
                                                     cudaGraph_t child);
__VERNIER_API cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* child);
__VERNIER_API cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                               cudaGraph_t child);
__VERNIER_API cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                   const cudaGraphNode_t* dependencies, size_t count,
                                                   struct cudaMemAllocNodeParams* parameters);
__VERNIER_API cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node,
                                                         struct cudaMemAllocNodeParams* parameters);
__VERNIER_API cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                  const cudaGraphNode_t* dependencies, size_t count, void* pointer);
__VERNIER_API cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointer);
__VERNIER_API cudaError_t cudaDeviceGetGraphMemAttribute(int device, enum cudaGraphMemAttributeType attribute,
                                                         void* value);
__VERNIER_API cudaError_t cudaDeviceSetGraphMemAttribute(int device, enum cudaGraphMemAttributeType attribute,
                                                         void* value);
__VERNIER_API cudaError_t cudaDeviceGraphMemTrim(int device);

/* Executable graphs */
__VERNIER_API cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                               unsigned long long flags __VERNIER_DEFAULT(0));
__VERNIER_API cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                                        unsigned long long flags __VERNIER_DEFAULT(0));
__VERNIER_API cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* executable, cudaGraph_t graph,
                                                         cudaGraphInstantiateParams* parameters);
__VERNIER_API cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags);
__VERNIER_API cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                              cudaGraphExecUpdateResultInfo* outcome);
__VERNIER_API cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                  unsigned int isEnabled);
__VERNIER_API cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                  unsigned int* isEnabled);
__VERNIER_API cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream);
__VERNIER_API cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream);
__VERNIER_API cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable);

/* User objects */
__VERNIER_API cudaError_t cudaUserObjectCreate(cudaUserObject_t* object, void* pointer, cudaHostFn_t destroy,
                                               unsigned int count, unsigned int flags);
__VERNIER_API cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned int count __VERNIER_DEFAULT(1));
__VERNIER_API cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned int count __VERNIER_DEFAULT(1));
__VERNIER_API cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                                    unsigned int count __VERNIER_DEFAULT(1),
                                                    unsigned int flags __VERNIER_DEFAULT(0));
__VERNIER_API cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                                     unsigned int count __VERNIER_DEFAULT(1));

/* Stream capture */
__VERNIER_API cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode);
__VERNIER_API cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph);
__VERNIER_API cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus* status);
__VERNIER_API cudaError_t cudaStreamGetCaptureInfo_v2(cudaStream_t stream, enum cudaStreamCaptureStatus* status,
                                                      unsigned long long* id __VERNIER_DEFAULT(0),
                                                      cudaGraph_t* graph __VERNIER_DEFAULT(0),
                                                      const cudaGraphNode_t** dependencies __VERNIER_DEFAULT(0),
                                                      size_t* count __VERNIER_DEFAULT(0));
__VERNIER_API cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* dependencies,
                                                              size_t count, unsigned int flags __VERNIER_DEFAULT(0));
__VERNIER_API cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode* mode);

#endif
