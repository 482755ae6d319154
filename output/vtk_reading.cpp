#include <vtkNew.h>
#include <vtkSmartPointer.h>
#include <vtkXMLDataElement.h>
#include <vtkXMLDataParser.h>
#include <vtkXMLUtilities.h>

#include <cstdlib>
#include <fstream>
#include <string_view>

#include "output/vtk.hpp"

namespace slabflow::output {
namespace {

using Element = vtkSmartPointer<vtkXMLDataElement>;

/// The grandchildren of the root that have this name: none if the file is not XML.
std::vector<Element> elements_of(const Path& path, std::string_view name) {
  vtkObject::GlobalWarningDisplayOff();
  const auto root = Element::Take(vtkXMLUtilities::ReadElementFromFile(path.c_str()));
  if (!root || root->GetNumberOfNestedElements() == 0) return {};
  auto* list = root->GetNestedElement(0);
  std::vector<Element> elements;
  for (int n = 0; n < list->GetNumberOfNestedElements(); ++n) {
    auto* element = list->GetNestedElement(n);
    if (element->GetName() == name) elements.emplace_back(element);
  }
  return elements;
}

/// The first of the pieces that `path` joins, or else itself.
Path first_piece(const Path& path) {
  if (path.extension() != ".pvtr" && path.extension() != ".pvtp") return path;
  const auto pieces = elements_of(path, "Piece");
  const char* name = pieces.empty() ? nullptr : pieces.front()->GetAttribute("Source");
  if (name == nullptr) fail("read", path, "it names no pieces");
  return path.parent_path() / name;
}

}  // namespace

std::vector<Frame> read_pvd(const Path& path) {
  std::vector<Frame> frames;
  for (const auto& entry : elements_of(path, "DataSet")) {
    const char* time = entry->GetAttribute("timestep");
    const char* file = entry->GetAttribute("file");
    if (time != nullptr && file != nullptr) frames.push_back({std::strtod(time, nullptr), file});
  }
  return frames;
}

double time_of(const Path& path) {
  const auto file = first_piece(path);
  vtkObject::GlobalWarningDisplayOff();
  std::ifstream stream(file, std::ios::binary);
  const vtkNew<vtkXMLDataParser> parser;
  parser->SetStream(&stream);
  auto* root = stream && parser->Parse() != 0 ? parser->GetRootElement() : nullptr;
  // The time is field data, which comes before all other arrays.
  auto* array = root != nullptr ? root->LookupElementWithName("DataArray") : nullptr;
  vtkTypeInt64 offset = 0;
  double time = 0;
  if (array == nullptr || array->GetScalarAttribute("offset", offset) == 0 ||
      parser->ReadAppendedData(offset, &time, 0, 1, VTK_DOUBLE) != 1) {
    fail("read the time of", file, "VTK cannot open it");
  }
  return time;
}

}  // namespace slabflow::output
