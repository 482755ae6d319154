#include "output/vtk.hpp"

#include <fmt/format.h>
#include <vtkAOSDataArrayTemplate.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkDoubleArray.h>
#include <vtkErrorCode.h>
#include <vtkIdTypeArray.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkRectilinearGrid.h>
#include <vtkXMLPolyDataWriter.h>
#include <vtkXMLRectilinearGridWriter.h>
#include <vtkXMLUtilities.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <limits>
#include <numeric>
#include <sstream>
#include <tuple>
#include <utility>

namespace slabflow::output {
namespace {

// In the order of `Number`.
constexpr std::array xml_types{"Float32", "Float64", "Int64"};

template <class T>
std::pair<double, double> range_of(vtkIdType count, auto value_at) {
  T low = std::numeric_limits<T>::max();
  T high = std::numeric_limits<T>::lowest();
#pragma omp simd reduction(min : low) reduction(max : high)
  for (vtkIdType n = 0; n < count; ++n) {
    const T value = value_at(n);
    low = value < low ? value : low;
    high = value > high ? value : high;
  }
  return {low, high};
}

/// A view of values, not a copy.
template <class T>
class View : public vtkAOSDataArrayTemplate<T> {
 public:
  static vtkSmartPointer<vtkDataArray> of(const Array& array) {
    auto view = vtkSmartPointer<View>::Take(new View);
    view->InitializeObjectBase();
    view->SetName(array.name.c_str());
    view->SetNumberOfComponents(array.components);
    view->SetArray(array.as<T>().data(), static_cast<vtkIdType>(array.count), /*save=*/1);
    return view;
  }

 protected:
  using vtkAOSDataArrayTemplate<T>::ComputeRange;

  /// The writer notes the range of each scalar, and of each vector's length. The VTK in Debian's
  /// ParaView is not optimised, and would take ten times as long for that as for the writing.
  void ComputeRange(double* range, int /*component*/) override {
    const T* values = this->GetPointer(0);
    const int components = this->GetNumberOfComponents();
    if (components == 1) {
      std::tie(range[0], range[1]) =
          range_of<T>(this->GetNumberOfTuples(), [=](vtkIdType n) { return values[n]; });
      return;
    }
    const auto [low, high] = range_of<double>(this->GetNumberOfTuples(), [=](vtkIdType n) {
      const T* vector = values + n * components;
      return std::inner_product(vector, vector + components, vector, 0.0);
    });
    range[0] = std::sqrt(low);
    range[1] = std::sqrt(std::max(high, 0.0));
  }
};

vtkSmartPointer<vtkDataArray> wrap(const Array& array) {
  constexpr std::array views{View<float>::of, View<double>::of, View<vtkTypeInt64>::of};
  return views.at(static_cast<std::size_t>(array.number))(array);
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

/// A VTK writer that leaves blanks between the XML and the raw data after it.
///
/// VTK's reader gives expat 4096 bytes at a time until expat reports `<AppendedData>`. Since 2.6,
/// and in security updates of older versions, expat may report it one block late, and then fails
/// on the raw bytes in that block. So that block must be blank, wherever it begins. The reader
/// skips blanks before the `_` that marks the data.
template <class Writer>
class Padded : public Writer {
 public:
  // NOLINTNEXTLINE(readability-identifier-naming): vtkNew calls this
  static Padded* New() { VTK_STANDARD_NEW_BODY(Padded); }

 protected:
  /// The writer calls this once, just after it has written the `_`.
  void SetDataStream(vtkOutputStream* data) override {
    constexpr std::size_t block = 4096;
    this->Stream->seekp(-1, std::ios::cur) << std::string(2 * block, ' ') << '_';
    this->AppendedDataPosition = this->Stream->tellp();
    Writer::SetDataStream(data);
  }
};

template <class Writer>
void write_data(vtkDataSet& data, double time, const Path& path) {
  vtkObject::GlobalWarningDisplayOff();  // failures are reported once, below
  data.GetFieldData()->AddArray(copy_of("TimeValue", {time}));
  Draft draft(path);
  const vtkNew<Padded<Writer>> writer;
  writer->SetInputData(&data);
  writer->SetFileName(draft.path().c_str());
  writer->SetHeaderTypeToUInt64();  // arrays over 4 GB
  writer->SetDataModeToAppended();
  writer->EncodeAppendedDataOff();
  writer->SetCompressorTypeToNone();
  writer->SetBlockSize(std::size_t{1} << 20);
  errno = 0;
  // Write() can return success after a failure.
  if (writer->Write() == 0 || writer->GetErrorCode() != vtkErrorCode::NoError) {
    fail("write", path, errno != 0 ? "" : "VTK gives no cause");
  }
  draft.publish();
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
                         xml_types.at(static_cast<std::size_t>(array.number)),
                         xml_escaped(array.name), array.components);
  }
  return fmt::format("    <{0}>\n{1}    </{0}>\n", element, lines);
}

}  // namespace

std::string xml_escaped(const std::string& text) {
  std::ostringstream stream;
  vtkXMLUtilities::EncodeString(text.c_str(), VTK_ENCODING_NONE, stream, VTK_ENCODING_NONE,
                                /*special_entities=*/1);
  return stream.str();
}

void write_vtr(const Path& path, const Lattice& lattice, double time,
               std::span<const Array> arrays) {
  const vtkNew<vtkRectilinearGrid> grid;
  grid->SetExtent(extent_of(lattice).data());
  grid->SetXCoordinates(copy_of("x", points_along(lattice, 0)));
  grid->SetYCoordinates(copy_of("y", points_along(lattice, 1)));
  grid->SetZCoordinates(copy_of("z", points_along(lattice, 2)));
  for (const auto& array : arrays) grid->GetCellData()->AddArray(wrap(array));
  write_data<vtkXMLRectilinearGridWriter>(*grid, time, path);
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
  write_data<vtkXMLPolyDataWriter>(*cloud, time, path);
}

void write_pvtr(const Path& path, const Lattice& lattice, std::span<const Array> arrays,
                std::span<const Piece> pieces) {
  std::array<Array, 3> coordinates;
  for (int axis = 0; axis < 3; ++axis) coordinates[axis].name = "xyz"[axis];
  auto body = declare("PCellData", arrays) + declare("PCoordinates", coordinates);
  for (const auto& piece : pieces) {
    body += fmt::format("    <Piece Extent=\"{}\" Source=\"{}\"/>\n",
                        fmt::join(extent_of(lattice.with_levels(piece.levels)), " "),
                        xml_escaped(piece.path.filename()));
  }
  const auto attributes =
      fmt::format(R"( WholeExtent="{}" GhostLevel="0")", fmt::join(extent_of(lattice), " "));
  write_xml(path, "PRectilinearGrid", attributes, body);
}

void write_pvtp(const Path& path, const Array& positions, std::span<const Array> arrays,
                std::span<const Piece> pieces) {
  auto body = declare("PPointData", arrays) + declare("PPoints", {&positions, 1});
  for (const auto& piece : pieces) {
    body += fmt::format("    <Piece Source=\"{}\"/>\n", xml_escaped(piece.path.filename()));
  }
  write_xml(path, "PPolyData", R"( GhostLevel="0")", body);
}

}  // namespace slabflow::output
