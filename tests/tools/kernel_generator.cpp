#include "tests/tools/kernel_generator.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <random>

#include "common/text.h"

namespace vernier::tests {
namespace {

/// Which threads agree on a value, or reach a statement together.
enum class Scope : uint8_t { Thread, Warp, Block };

constexpr const char* kStart = R"(#include <cstdio>
constexpr unsigned kThreads = 3 * 96, kInputs = 4096;
__device__ unsigned mix(unsigned x) { x *= 0x9e3779b1u; return x ^ x >> 15; }
void check(const char* name, void (*kernel)(const unsigned*, unsigned*, unsigned), dim3 block) {
  unsigned *in, *out, sum = 0;
  cudaMallocManaged(&in, 4 * kInputs);
  cudaMallocManaged(&out, 4 * (4 * kThreads + 8));
  for (unsigned i = 0; i < kInputs; ++i) in[i] = (i * 2654435761u) >> 7;
  for (unsigned i = 0; i < 4 * kThreads + 8; ++i) out[i] = 0;
  kernel<<<3, block>>>(in, out, 5);
  const cudaError_t error = cudaDeviceSynchronize();
  for (unsigned i = 0; i < 4 * kThreads + 8; ++i) sum = sum * 31 + out[i];
  printf("%s %u %s %u\n", name, block.x, cudaGetErrorName(error), sum);
  cudaFree(in);
  cudaFree(out);
}
)";

/// Each use of `random_` is a statement of its own or a list element, so that a seed means the same to every compiler.
class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {}

  std::string kernel(const std::string& name, bool twoDimensional) {
    usesWarps_ = below(2) == 0;
    return concat("__global__ void ", name, "(const unsigned* in, unsigned* out, unsigned n) {\n",
                  "__shared__ unsigned shared[96];\nconst unsigned size = blockDim.x * blockDim.y, t = threadIdx.x",
                  twoDimensional ? " + threadIdx.y * blockDim.x" : "", ", g = blockIdx.x * size + t;\n",
                  "unsigned a = in[g], b = t, c = n, u = blockIdx.x, local[4] = {1, 2, 3, 4};\n", "shared[t] = 0;\n",
                  statements({Scope::Block, std::nullopt, 0}, 6),
                  "out[4 * g] += a ^ mix(b) ^ mix(mix(c)) ^ u ^ local[a % 4];\n}\n");
  }

 private:
  struct Place {
    Scope scope;
    /// Of the body of the innermost loop.
    std::optional<Scope> loop;
    int depth;
  };

  unsigned below(size_t limit) { return random_() % limit; }
  std::string pick(const std::vector<std::string>& choices) { return choices[below(choices.size())]; }
  std::string variable() { return pick({"a", "b", "c"}); }
  std::string number(unsigned limit) { return concat(below(limit) + 1, "u"); }
  std::string counter(const Place& place) const { return place.loop ? counters_.back() : "n"; }
  Scope anyScope() { return static_cast<Scope>(below(3)); }

  std::string value(Scope scope, const Place& place) {
    const std::string k = number(9);
    if (scope == Scope::Block) return pick({"u", "n", "mix(u + " + k + ")", "in[u % 64]", counter(place)});
    if (scope == Scope::Warp)
      return pick({"(t / 32)", "mix(t >> 5)", "(t < 64 ? u : " + k + ")", "(t / 32 + " + counter(place) + ")"});
    const std::string v = variable();
    const std::string w = variable();
    return pick({v, "t", "mix(" + v + ")", "(" + v + " + " + w + " * " + k + ")", "(" + v + " / (" + w + " % 7 + 1))",
                 "in[g + " + counter(place) + "]", "in[" + v + " % kInputs]", "in[" + k + " * t + 1]",
                 "local[" + v + " % 4]", "(t - " + k + " < 40 ? in[t - " + k + "] : " + w + ")",
                 "((const unsigned char*)in)[g + " + k + "]", "((const unsigned short*)in)[" + v + " % 999]",
                 "in[min(max((int)t - (int)" + k + ", 0), 80) + (int)n]",
                 "in[(g + " + k + ") % (n * 20) + g / (n * 20)]", "in[300 - (int)g]", "(" + v + " % (n + " + k + "))",
                 "(unsigned)((int)" + v + " / -(int)n)",
                 "(unsigned)((" + v + " * (" + w + " % 2 ? 1ull : 99ull) >> 2) / (n + 1ull))",
                 "local[" + counter(place) + " % 4]"});
  }

  std::string condition(Scope scope, const Place& place) {
    if (scope == Scope::Thread && below(3) == 0) return "t < " + number(95);
    const std::string subject = value(scope, place);
    return subject + pick({" % 2 == 0", " % 3 != 1", " % 5 == 2"});
  }

  std::string simple(const Place& place) {
    const std::string v = variable();
    const std::string x = value(Scope::Thread, place);
    const std::string same = value(Scope::Block, place);
    const std::string slot = number(3);
    return pick({v + " = " + x, v + " += " + x, v + " = " + same, v + " = t + " + same,
                 "out[4 * g + " + slot + "] += " + x, "local[" + v + " % 4] = " + x,
                 "atomicAdd(&out[4 * kThreads + " + v + " % 8], " + x + ")", "atomicAdd(&out[4 * kThreads], " + x + ")",
                 "((uint4*)out)[g] = make_uint4(a, " + x + ", c, out[4 * g + 3])"}) +
           ";\n";
  }

  std::string warpOperation(const Place& place) {
    const std::string v = variable();
    const std::string x = value(Scope::Thread, place);
    if (below(3) == 0) return concat(v, " ^= __ballot_sync(~0u, ", x, " % 2);\n");
    if (below(2) == 0) {
      const std::string shuffle = pick({"__shfl_sync", "__shfl_up_sync", "__shfl_down_sync", "__shfl_xor_sync"});
      const std::string rest = concat(", ", below(20), ", ") + pick({"4", "16", "32", "32"}) + ")";
      return concat("{ const unsigned here = __ballot_sync(~0u, 1), got = ", shuffle, "(~0u, ", x, rest,
                    "; if (here == ~0u) ", v, " += got; }\n");
    }
    const std::string source = pick({"t ^ " + number(31), "t + " + number(31), variable(), "u"});
    return concat("{ const unsigned from = (", source, ") % 32, here = __ballot_sync(~0u, 1), got = __shfl_sync(~0u, ",
                  x, ", from); if (here >> from & 1) ", v, " += got; }\n");
  }

  std::string exchange(const Place& place) {
    const std::string v = variable();
    const std::string x = value(Scope::Thread, place);
    const std::string source = pick({"size - 1 - t", v + " % size", "u % size", "t / 2"});
    return concat("__syncthreads(); shared[t] = ", x, "; __syncthreads(); ", v, " += shared[", source, "];\n");
  }

  std::string branch(const Place& place) {
    const Scope scope = anyScope();
    const Place inner{std::min(scope, place.scope), place.loop, place.depth + 1};
    std::string text = "if (" + condition(scope, place) + ") {\n";
    text += statements(inner, 2);
    // A jump must not split the threads that the rest of the loop's body expects together.
    if (below(3) == 0 && place.loop == inner.scope) {
      text += pick({"break;\n", "continue;\n"});
    } else if (below(8) == 0) {
      text += "return;\n";
    }
    if (below(2) == 0) text += "} else {\n" + statements(inner, 2);
    return text + "}\n";
  }

  std::string loop(const Place& place) {
    const Scope scope = anyScope();
    const Scope inner = std::min(scope, place.scope);
    const std::string name = concat("i", place.depth);
    const std::string start = concat("for (unsigned ", name, " = 0, end = ", value(scope, place), " % 5; ", name,
                                     " < end; ++", name, ") {\n");
    counters_.push_back(name);
    const std::string body = statements({inner, inner, place.depth + 1}, 3);
    counters_.pop_back();
    return start + body + "}\n";
  }

  std::string statement(const Place& place) {
    const unsigned kind = below(12);
    if (kind < 3 && place.depth < 4) return branch(place);
    if (kind < 5 && place.depth < 3) return loop(place);
    if (kind < 7 && usesWarps_ && place.scope != Scope::Thread) return warpOperation(place);
    if (kind == 7 && place.scope == Scope::Block) return exchange(place);
    if (kind == 8 && place.scope == Scope::Block) return "u = mix(u + " + value(Scope::Block, place) + ");\n";
    return simple(place);
  }

  std::string statements(const Place& place, unsigned most) {
    std::string text;
    for (unsigned count = most / 2 + below(most / 2 + 1); count > 0; --count) text += statement(place);
    return text;
  }

  std::mt19937 random_;
  bool usesWarps_ = false;
  std::vector<std::string> counters_;
};

}  // namespace

std::string generateProgram(unsigned seed, int kernels) {
  Generator generator(seed);
  std::string text = kStart;
  std::string main = "int main() {\n";
  for (int index = 0; index < kernels; ++index) {
    const std::string name = concat("k", index);
    const bool twoDimensional = index % 4 == 0;
    text += generator.kernel(name, twoDimensional);
    for (const char* block : {"96", twoDimensional ? "dim3(12, 7)" : "70"})
      main += concat("check(\"", name, "\", ", name, ", ", block, ");\n");
  }
  return text + main + "}\n";
}

}  // namespace vernier::tests
