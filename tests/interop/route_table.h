// The manual's tables of object, generation and route, so that tests can keep them true.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

/// The column with that heading, or else for the shim's chip, by the first cell of each row, of the table whose first
/// heading is `corner`. There are no backquotes in either. Empty if there is no such column.
inline std::map<std::string, std::string> documentedRoutes(const std::string& corner, const std::string& heading = "") {
  const std::map<std::string, std::string> generations{
      {"renoir", "gfx9"}, {"navi21", "gfx10"}, {"navi31", "gfx11"}, {"gfx1201", "gfx12"}};
  const char* chip = std::getenv("SHIM_CHIP");
  const char* path = std::getenv("INTEROP_MANUAL");
  if (chip == nullptr || path == nullptr || !generations.contains(chip)) return {};
  std::map<std::string, std::string> routes;
  size_t column = 0;
  std::ifstream manual(path);
  for (std::string line; std::getline(manual, line);) {
    std::erase(line, '`');
    std::vector<std::string> cells;
    std::istringstream row(line.starts_with('|') ? line.substr(1) : "");
    for (std::string cell; std::getline(row >> std::ws, cell, '|');)
      cells.push_back(cell.erase(cell.find_last_not_of(' ') + 1));
    if (column != 0 && column >= cells.size()) break;
    if (column != 0 && !cells[0].starts_with("---")) routes[cells[0]] = cells[column];
    if (column == 0 && !cells.empty() && cells[0] == corner)
      column = std::ranges::find(cells, heading.empty() ? generations.at(chip) : heading) - cells.begin();
  }
  return routes;
}
