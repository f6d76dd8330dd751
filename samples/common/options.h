// The command line that every graphics sample has.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>

struct Options {
  static constexpr long kOffScreenFrames = 300;

  /// With no window to close, a run ends by itself and leaves a picture.
  void withoutWindow() {
    if (frames == 0) frames = kOffScreenFrames;
    if (output.empty()) output = sample + ".png";
  }

  std::string sample;
  bool headless = false;
  /// 0 runs until the window is closed.
  long frames = 0;
  std::string output{};
};

inline Options parseOptions(const std::string& sample, int argc, char** argv) {
  const std::string usage = "usage: " + sample + " [--headless] [--frames COUNT] [--output FILE.png]";
  Options options{sample};
  for (int index = 1; index < argc; ++index) {
    const std::string option = argv[index];
    if (option == "--headless") {
      options.headless = true;
    } else if (option == "--output" && index + 1 < argc) {
      options.output = argv[++index];
    } else if (option == "--frames" && index + 1 < argc) {
      char* end = nullptr;
      options.frames = std::strtol(argv[++index], &end, 10);
      if (options.frames <= 0 || *end != '\0') throw std::runtime_error(usage);
    } else {
      throw std::runtime_error(usage);
    }
  }
  return options;
}

inline int runSample(const char* sample, void (*run)(Options), int argc, char** argv) {
  try {
    run(parseOptions(sample, argc, argv));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", sample, error.what());
    return 1;
  }
}
