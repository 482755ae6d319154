#include "output/vtk.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <vtkCellData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkRectilinearGrid.h>
#include <vtkXMLPPolyDataReader.h>
#include <vtkXMLPRectilinearGridReader.h>
#include <vtkXMLRectilinearGridReader.h>

#include "tests/output/scratch.hpp"

namespace slabflow::output {
namespace {

using Vtk = InScratchFolder;

TEST_F(Vtk, PiecesOfASliceJoinOnAPlaneThroughCellCentres) {
  const Lattice slice{{{{0, 2, 4}, {0, 1}, {0, 1, 3, 7}}}, {{{1, 2}, {0, 1}, {0, 3}}}, 0};
  const std::vector<Piece> pieces{{folder / "<a & b>.vtr", {0, 2}}, {folder / "\"é\".vtr", {2, 3}}};
  const std::vector lower{array_of<float>("w", {10, 11})};
  write_vtr(pieces[0].path, slice.with_levels({0, 2}), 0, lower);
  write_vtr(pieces[1].path, slice.with_levels({2, 3}), 0, std::vector{array_of<float>("w", {12})});
  write_pvtr(folder / "all.pvtr", slice, lower, pieces);

  const vtkNew<vtkXMLPRectilinearGridReader> reader;
  reader->SetFileName((folder / "all.pvtr").c_str());
  reader->Update();
  auto* grid = reader->GetOutput();
  const double* bounds = grid->GetBounds();
  EXPECT_EQ(std::vector(bounds, bounds + 6), (std::vector<double>{3, 3, 0, 1, 0, 7}));
  ASSERT_EQ(grid->GetNumberOfCells(), 3);
  for (int k = 0; k < 3; ++k) EXPECT_EQ(grid->GetCellData()->GetArray("w")->GetTuple1(k), 10 + k);
}

TEST_F(Vtk, PointsKeepTheirIdsAndAPieceMayBeEmpty) {
  constexpr std::int64_t large = (1LL << 60) + 1;
  const std::vector<Piece> pieces{{folder / "0.vtp", {}}, {folder / "1.vtp", {}}};
  const auto positions = array_of<float>("position", {1, 2, 3, 4, 5, 6}, 3);
  const std::vector ids{array_of<std::int64_t>("id", {7, large})};
  write_vtp(pieces[0].path, array_of<float>("position", {}, 3), 0,
            std::vector{array_of<std::int64_t>("id", {})});
  write_vtp(pieces[1].path, positions, 0, ids);
  write_pvtp(folder / "all.pvtp", positions, ids, pieces);

  const vtkNew<vtkXMLPPolyDataReader> reader;
  reader->SetFileName((folder / "all.pvtp").c_str());
  reader->Update();
  auto* cloud = reader->GetOutput();
  ASSERT_EQ(cloud->GetNumberOfPoints(), 2);
  EXPECT_EQ(cloud->GetPoint(1)[2], 6);
  EXPECT_EQ(cloud->GetCell(0)->GetNumberOfPoints(), 2);
  EXPECT_EQ(cloud->GetPointData()->GetArray("id")->GetVariantValue(1).ToTypeInt64(), large);
}

TEST_F(Vtk, AWriteThatFailsAtAnyByteThrowsAndLeavesNoFile) {
  const Lattice cell{{{{0, 1}, {0, 1}, {0, 1}}}, {{{0, 1}, {0, 1}, {0, 1}}}, std::nullopt};
  const std::vector arrays{array_of<double>("b", {1})};
  const auto path = folder / "cell.vtr";
  write_vtr(path, cell, 0, arrays);
  const auto size = std::filesystem::file_size(path);
  std::filesystem::remove(path);
  int unnoticed = 0;
  for (std::size_t bytes = 0; bytes < size; bytes += bytes + 50 < size ? 23 : 1) {
    const FileSizeLimit limit(bytes);
    try {
      write_vtr(path, cell, 0, arrays);
      ++unnoticed;
    } catch (const std::runtime_error&) {
      unnoticed += std::filesystem::is_empty(folder) ? 0 : 1;
    }
  }
  EXPECT_EQ(unnoticed, 0);
}

TEST_F(Vtk, AFileNotesTheRangeOfAScalarAndOfAVectorsLength) {
  std::vector<float> scalars(100, 1);
  scalars[37] = -2.5;
  scalars[99] = 8;
  std::vector<double> vectors(300, 2);
  std::ranges::copy(std::array{0, -3, 4}, &vectors[30]);
  std::ranges::copy(std::array{1, 2, -2}, &vectors[297]);
  write_vtp(folder / "a.vtp", array_of<double>("position", vectors, 3), 0,
            std::vector{array_of<float>("b", scalars)});
  const auto text = bytes_of(folder / "a.vtp");
  EXPECT_THAT(text, testing::ContainsRegex(R"("b"[^>]*RangeMin="-2.5" *RangeMax="8")"));
  EXPECT_THAT(text, testing::ContainsRegex(R"("position"[^>]*RangeMin="3" *RangeMax="5")"));
}

// Whether a new expat fails on raw data depends on where VTK's blocks of 4096 bytes fall.
TEST_F(Vtk, AFileOpensWhereverItsRawDataBegins) {
  const Lattice cell{{{{0, 1}, {0, 1}, {0, 1}}}, {{{0, 1}, {0, 1}, {0, 1}}}, std::nullopt};
  const auto path = folder / "cell.vtr";
  for (std::size_t length = 1; length <= 4096; ++length) {
    write_vtr(path, cell, 0.1, std::vector{array_of<double>(std::string(length, 'b'), {7})});
    const vtkNew<vtkXMLRectilinearGridReader> reader;
    reader->SetFileName(path.c_str());
    reader->Update();
    auto* values = reader->GetOutput()->GetCellData()->GetArray(0);
    ASSERT_NE(values, nullptr) << length;
    ASSERT_EQ(values->GetTuple1(0), 7) << length;
    ASSERT_EQ(time_of(path), 0.1) << length;
  }
}

}  // namespace
}  // namespace slabflow::output
