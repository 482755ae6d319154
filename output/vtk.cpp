#include "output/vtk.hpp"

#include <fmt/format.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkDoubleArray.h>
#include <vtkErrorCode.h>
#include <vtkIdTypeArray.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkRectilinearGrid.h>
#include <vtkXMLDataElement.h>
#include <vtkXMLPolyDataWriter.h>
#include <vtkXMLRectilinearGridWriter.h>
#include <vtkXMLUtilities.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <numeric>
#include <sstream>
#include <utility>

namespace slabflow::output {
namespace {

// In the order of `Number`.
constexpr std::array vtk_types{VTK_FLOAT, VTK_DOUBLE, VTK_TYPE_INT64};
constexpr std::array xml_types{"Float32", "Float64", "Int64"};

/// A view of the values, not a copy.
vtkSmartPointer<vtkDataArray> wrap(const Array& array) {
  auto wrapped = vtkSmartPointer<vtkDataArray>::Take(
      vtkDataArray::CreateDataArray(vtk_types.at(static_cast<std::size_t>(array.number))));
  wrapped->SetName(array.name.c_str());
  wrapped->SetNumberOfComponents(array.components);
  wrapped->SetVoidArray(array.data.get(), static_cast<vtkIdType>(array.count), /*save=*/1);
  return wrapped;
}

vtkSmartPointer<vtkDoubleArray> copy_of(const char* name, const std::vector<double>& values) {
  auto array = vtkSmartPointer<vtkDoubleArray>::New();
  array->SetName(name);
  for (const double value : values) array->InsertNextValue(value);
  return array;
}

/// First and last point along each axis.
std::array<int, 6> extent_of(const Lattice& lattice) {
  std::array<int, 6> extent{};
  for (int axis = 0; axis < 3; ++axis) {
    if (axis == lattice.normal) continue;
    extent[2 * axis] = lattice.cells[axis].begin;
    extent[2 * axis + 1] = lattice.cells[axis].end;
  }
  return extent;
}

std::vector<double> points_along(const Lattice& lattice, int axis) {
  if (axis == lattice.normal) return lattice.centres(axis);
  auto points = lattice.lower_faces(axis);
  points.push_back(lattice.faces[axis][lattice.cells[axis].end]);
  return points;
}

void write_data(vtkXMLWriter& writer, vtkDataSet& data, double time, const Path& path) {
  vtkObject::GlobalWarningDisplayOff();  // failures are reported once, below
  data.GetFieldData()->AddArray(copy_of("TimeValue", {time}));
  Draft draft(path);
  writer.SetInputData(&data);
  writer.SetFileName(draft.path().c_str());
  writer.SetHeaderTypeToUInt64();  // arrays over 4 GB
  writer.SetDataModeToAppended();
  writer.EncodeAppendedDataOff();
  writer.SetCompressorTypeToNone();
  writer.SetBlockSize(std::size_t{1} << 20);
  errno = 0;
  // Write() can return success after a failure.
  if (writer.Write() == 0 || writer.GetErrorCode() != vtkErrorCode::NoError) {
    fail("write", path, errno != 0 ? "" : "VTK gives no cause");
  }
  draft.publish();
}

std::string escaped(const std::string& text) {
  std::ostringstream stream;
  vtkXMLUtilities::EncodeString(text.c_str(), VTK_ENCODING_NONE, stream, VTK_ENCODING_NONE,
                                /*special_entities=*/1);
  return stream.str();
}

void write_xml(const Path& path, std::string_view type, std::string_view attributes,
               std::string_view body) {
  write_text(path, fmt::format("<?xml version=\"1.0\"?>\n<VTKFile type=\"{0}\" version=\"1.0\">\n"
                               "  <{0}{1}>\n{2}  </{0}>\n</VTKFile>\n",
                               type, attributes, body));
}

std::string declare(std::string_view element, std::span<const Array> arrays) {
  std::string lines;
  for (const auto& array : arrays) {
    lines += fmt::format("      <PDataArray type=\"{}\" Name=\"{}\" NumberOfComponents=\"{}\"/>\n",
                         xml_types.at(static_cast<std::size_t>(array.number)), escaped(array.name),
                         array.components);
  }
  return fmt::format("    <{0}>\n{1}    </{0}>\n", element, lines);
}

std::string collection_entry(double time, const std::string& file) {
  return fmt::format("    <DataSet timestep=\"{}\" file=\"{}\"/>\n", time, escaped(file));
}

}  // namespace

void write_vtr(const Path& path, const Lattice& lattice, double time,
               std::span<const Array> arrays) {
  const vtkNew<vtkRectilinearGrid> grid;
  grid->SetExtent(extent_of(lattice).data());
  grid->SetXCoordinates(copy_of("x", points_along(lattice, 0)));
  grid->SetYCoordinates(copy_of("y", points_along(lattice, 1)));
  grid->SetZCoordinates(copy_of("z", points_along(lattice, 2)));
  for (const auto& array : arrays) grid->GetCellData()->AddArray(wrap(array));
  write_data(*vtkNew<vtkXMLRectilinearGridWriter>(), *grid, time, path);
}

void write_vtp(const Path& path, const Array& positions, double time,
               std::span<const Array> arrays) {
  const vtkNew<vtkPoints> points;
  points->SetData(wrap(positions));
  // ParaView draws only points that belong to a cell. One cell for all is the smallest way.
  const auto count = points->GetNumberOfPoints();
  const vtkNew<vtkIdTypeArray> members;
  members->SetNumberOfValues(count);
  std::iota(members->GetPointer(0), members->GetPointer(0) + count, vtkIdType{0});
  const vtkNew<vtkCellArray> vertices;
  if (count > 0) vertices->SetData(count, members);

  const vtkNew<vtkPolyData> cloud;
  cloud->SetPoints(points);
  cloud->SetVerts(vertices);
  for (const auto& array : arrays) cloud->GetPointData()->AddArray(wrap(array));
  write_data(*vtkNew<vtkXMLPolyDataWriter>(), *cloud, time, path);
}

void write_pvtr(const Path& path, const Lattice& lattice, std::span<const Array> arrays,
                std::span<const Piece> pieces) {
  std::array<Array, 3> coordinates;
  for (int axis = 0; axis < 3; ++axis) coordinates[axis].name = "xyz"[axis];
  auto body = declare("PCellData", arrays) + declare("PCoordinates", coordinates);
  for (const auto& piece : pieces) {
    body += fmt::format("    <Piece Extent=\"{}\" Source=\"{}\"/>\n",
                        fmt::join(extent_of(lattice.with_levels(piece.levels)), " "),
                        escaped(piece.path.filename()));
  }
  const auto attributes =
      fmt::format(R"( WholeExtent="{}" GhostLevel="0")", fmt::join(extent_of(lattice), " "));
  write_xml(path, "PRectilinearGrid", attributes, body);
}

void write_pvtp(const Path& path, const Array& positions, std::span<const Array> arrays,
                std::span<const Piece> pieces) {
  auto body = declare("PPointData", arrays) + declare("PPoints", {&positions, 1});
  for (const auto& piece : pieces) {
    body += fmt::format("    <Piece Source=\"{}\"/>\n", escaped(piece.path.filename()));
  }
  write_xml(path, "PPolyData", R"( GhostLevel="0")", body);
}

Collection::Collection(Path path, double time) : path_(std::move(path)) {
  if (!std::filesystem::exists(path_)) return;
  vtkObject::GlobalWarningDisplayOff();
  const auto root =
      vtkSmartPointer<vtkXMLDataElement>::Take(vtkXMLUtilities::ReadElementFromFile(path_.c_str()));
  auto* list = root ? root->FindNestedElementWithName("Collection") : nullptr;
  if (list == nullptr) fail("read", path_, "it is not a VTK collection");
  for (int n = 0; n < list->GetNumberOfNestedElements(); ++n) {
    const char* entry_time = list->GetNestedElement(n)->GetAttribute("timestep");
    const char* file = list->GetNestedElement(n)->GetAttribute("file");
    if (entry_time == nullptr || file == nullptr) fail("read", path_, "an entry is incomplete");
    const double value = std::strtod(entry_time, nullptr);
    if (value > time) {
      save();
      return;
    }
    entries_.push_back(collection_entry(value, file));
  }
}

void Collection::add(double time, const Path& file) {
  entries_.push_back(collection_entry(time, file.lexically_relative(path_.parent_path())));
  save();
}

void Collection::save() const {
  write_xml(path_, "Collection", "", fmt::to_string(fmt::join(entries_, "")));
}

}  // namespace slabflow::output
