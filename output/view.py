"""Opens this run in ParaView: paraview --script=view.py"""

import json
import math
import os
from pathlib import Path
from typing import Any, Optional

from paraview import simple

CLOUD_EDGE = 1e-5  # kg of cloud water per kg of air
SHOWN_FIRST = ["b", "vorticity", "w", "theta", "u", "velocity"]
NEVER_COLOURED = ["ql", "q_criterion"]  # these give surfaces instead
AROUND_ZERO = ["v", "w", "pressure"]
NOT_TRACERS = [*SHOWN_FIRST, *NEVER_COLOURED, *AROUND_ZERO, "qt", "eddy_viscosity"]

WHITE = [1.0, 1.0, 1.0]
NIGHT = [[0.05, 0.06, 0.09], [0.15, 0.18, 0.25]]
SKY = [[0.55, 0.71, 0.88], [0.10, 0.28, 0.58]]
SEA = [[0.02, 0.10, 0.24], [0.05, 0.24, 0.43], [0.20, 0.48, 0.62]]
COLD_TO_HOT = [[0.02, 0.19, 0.45], [0.26, 0.58, 0.80], [0.95, 0.95, 0.93],
               [0.96, 0.55, 0.25], [0.60, 0.04, 0.10]]
# Dark at zero, so that still air fades into the background.
DOWN_TO_UP = [[0.62, 0.90, 1.00], [0.13, 0.45, 0.85], [0.10, 0.11, 0.17],
              [0.90, 0.33, 0.10], [1.00, 0.88, 0.45]]
GLOW = [1.0, 0.66, 0.24]


def run_folder() -> Path:
    """Some versions of ParaView run a script without telling it its own name."""
    if "__file__" in globals():
        return Path(__file__).absolute().parent
    command = Path("/proc/self/cmdline")
    for word in os.fsdecode(command.read_bytes() if command.exists() else b"").split("\0"):
        script = Path(word.removeprefix("--script="))
        if script.suffix == ".py" and script.is_file():
            return script.absolute().parent
    return Path.cwd()


def open_series(folder: Path, pattern: str) -> list[Any]:
    """Readers of the matching series, each updated to its last time."""
    readers = []
    for path in sorted(folder.glob(pattern)):
        reader = simple.PVDReader(registrationName=path.stem, FileName=str(path))
        reader.UpdatePipeline(last_time(reader))
        readers.append(reader)
    return readers


def last_time(reader: Any) -> float:
    return float(max(reader.GetProperty("TimestepValues"), default=0))


def bounds_of(sources: list[Any]) -> tuple[list[float], list[float]]:
    """The lowest corner of a box around the sources, and the lengths of its sides."""
    boxes = [source.GetDataInformation().GetBounds() for source in sources]
    low = [min(box[2 * axis] for box in boxes) for axis in range(3)]
    return low, [max(box[2 * axis + 1] for box in boxes) - low[axis] for axis in range(3)]


def range_of(sources: list[Any], name: str) -> tuple[float, float]:
    arrays = [source.CellData[name] or source.PointData[name] for source in sources]
    ranges = [array.GetRange(0 if array.GetNumberOfComponents() == 1 else -1) for array in arrays]
    return min(low for low, _ in ranges), max(high for _, high in ranges)


def variable_to_colour(reader: Any) -> str:
    names: list[str] = reader.CellData.keys()
    varying = [name for name in names if len(set(range_of([reader], name))) > 1]
    choice = [name for name in varying if name not in NEVER_COLOURED] or names
    # Vortices stand out in the colours of the wind that carries them.
    order = ["vorticity", "u", *SHOWN_FIRST] if "q_criterion" in names else SHOWN_FIRST
    tracers = [name for name in names if name not in NOT_TRACERS]
    return next((name for name in [*tracers, *order] if name in choice), choice[0])


def colour_table(sources: list[Any], name: str, colours: Optional[list[list[float]]] = None) -> Any:
    """Spreads the colours over the usual values at the last time, and keeps them there."""
    low, high = range_of(sources, name)
    usual = COLD_TO_HOT
    if name in AROUND_ZERO:
        high = 0.6 * max(-low, high)
        low, usual = -high, DOWN_TO_UP
    elif name == "vorticity":
        low, high, usual = 0, 0.6 * high, DOWN_TO_UP[2:]
    colours = colours or usual
    if high <= low:
        low, high = low - 1, high + 1
    table = simple.GetColorTransferFunction(name)
    table.AutomaticRescaleRangeMode = "Never"
    table.ColorSpace = "Lab"
    spacing = (high - low) / (len(colours) - 1)
    table.RGBPoints = [x for n, colour in enumerate(colours) for x in [low + n * spacing, *colour]]
    return table


def paint(view: Any, source: Any, name: str, table: Any, legend: bool = True) -> Any:
    display = simple.Show(source, view)
    display.Representation = "Surface"
    display.ColorArrayName = ["POINTS" if name in source.PointData.keys() else "CELLS", name]
    display.LookupTable = table
    display.Ambient, display.Diffuse = 0.75, 0.3
    bar = simple.GetScalarBar(table, view)
    bar.Title, bar.ComponentTitle, bar.Visibility = name, "", legend
    bar.TitleColor = bar.LabelColor = WHITE
    bar.AddRangeLabels, bar.HorizontalTitle = 0, 1
    bar.WindowLocation, bar.Position = "Any Location", [0.91, 0.08]
    return display


def cut(source: Any, axis: int, position: float, time: float) -> Any:
    plane = simple.Slice(registrationName=f"{'xyz'[axis]} = {position:.4g}", Input=source)
    plane.SliceType.Origin = [position if n == axis else 0 for n in range(3)]
    plane.SliceType.Normal = [float(n == axis) for n in range(3)]
    plane.UpdatePipeline(time)
    return plane


def surface(view: Any, points: Any, label: str, name: str, level: float,
            colour: list[float]) -> Any:
    contour = simple.Contour(registrationName=label, Input=points, ContourBy=["POINTS", name],
                             Isosurfaces=[level], ComputeScalars=0)
    display = simple.Show(contour, view)
    display.ColorArrayName = ["POINTS", ""]
    display.AmbientColor = display.DiffuseColor = colour
    display.Ambient, display.Diffuse = 0.2, 0.85
    return display


def flat_axes(fields: Any) -> list[int]:
    extent = fields.GetDataInformation().GetExtent()
    return [axis for axis in range(3) if extent[2 * axis + 1] - extent[2 * axis] == 1]


def show_volume(view: Any, fields: Any, clouds: bool) -> None:
    """Clouds over the floor, or the flow's structures before the floor and two far walls."""
    name, time = variable_to_colour(fields), last_time(fields)
    names = fields.CellData.keys()
    low, size = bounds_of([fields])
    points = simple.CellDatatoPointData(registrationName="smoothed", Input=fields)
    points.UpdatePipeline(time)
    floor = cut(points, 2, low[2] + 0.03 * size[2], time)
    if clouds:
        table = colour_table([floor], name, SEA)
        paint(view, floor, name, table, legend=False)
        display = surface(view, points, "clouds", "ql", CLOUD_EDGE, WHITE)
        display.Ambient, display.Diffuse = 0.38, 0.72
        return

    table = colour_table([fields], name)
    walls = [cut(points, 0, low[0] + 0.001 * size[0], time),
             cut(points, 1, low[1] + 0.999 * size[1], time)]
    for plane in [floor, *walls]:
        paint(view, plane, name, table)
    if "q_criterion" in names:
        level = 0.08 * range_of([fields], "q_criterion")[1]
        display = surface(view, points, "vortices", "q_criterion", level, WHITE)
        display.ColorArrayName, display.LookupTable = ["POINTS", name], table
    elif name == "b":
        coldest, warmest = range_of([fields], name)
        surface(view, points, "plumes", name, coldest + 0.7 * (warmest - coldest), GLOW)
    elif "w" in names:
        surface(view, points, "updrafts", "w", 0.4 * range_of([fields], "w")[1], GLOW)


def show_planes(view: Any, planes: list[Any]) -> None:
    name = variable_to_colour(planes[0])
    planes = [plane for plane in planes if name in plane.CellData.keys()]
    table = colour_table(planes, name)
    for plane in planes:
        paint(view, plane, name, table)


def show_particles(view: Any, particles: Any) -> None:
    display = simple.Show(particles, view)
    display.Representation, display.PointSize = "Points", 2
    display.ColorArrayName = ["POINTS", ""]
    display.AmbientColor = display.DiffuseColor = WHITE


def show_captions(view: Any, title: str, source: Any) -> None:
    # ParaView would read $ as the start of a formula, and | as the edge of a table's column.
    plain = title.replace("$", r"\$").replace("|", "\N{BROKEN BAR}")
    heading = simple.Text(registrationName="title", Text=plain)
    clock = simple.AnnotateTimeFilter(registrationName="time", Input=source, Format="t = {time:g}")
    for caption, place in [(heading, "Upper Left Corner"), (clock, "Lower Left Corner")]:
        display = simple.Show(caption, view)
        display.WindowLocation, display.FontSize, display.Color = place, 22, WHITE


def aim_camera(view: Any, low: list[float], size: list[float], facing: list[int]) -> None:
    """Looks straight along a flat axis, or else from above one corner."""
    centre = [start + side / 2 for start, side in zip(low, size)]
    direction = [0.5, -0.76, 0.42]
    if facing:
        direction = [[1.0, 0, 0], [0, -1.0, 0], [0, 0, 1.0]][facing[0]]
    else:
        centre[2] -= 0.05 * math.hypot(*size)  # perspective makes the near corner hang low
    distance = 1.35 * math.hypot(*size) + 0.9 * size[2]
    view.CameraFocalPoint = view.CenterOfRotation = centre
    view.CameraPosition = [at + distance * towards for at, towards in zip(centre, direction)]
    view.CameraViewUp = [0, 1, 0] if facing[:1] == [2] else [0, 0, 1]
    view.CameraParallelProjection = bool(facing)
    view.CameraParallelScale = 0.55 * math.hypot(*(size[n] for n in range(3) if [n] != facing[:1]))


def main() -> None:
    folder = run_folder()
    fields, slices, particles = (open_series(folder, pattern)
                                 for pattern in ["fields.pvd", "slice_*.pvd", "particles.pvd"])
    shown = fields or slices or particles
    if not shown:
        print(f"{folder} holds nothing to show: ask for output.fields or output.slices")
        return
    # ParaView would move the camera when it first draws.
    simple._DisableFirstRenderCameraReset()
    view = simple.GetActiveViewOrCreate("RenderView")
    scene = simple.GetAnimationScene()
    scene.UpdateAnimationUsingDataTimeSteps()
    scene.AnimationTime = view.ViewTime = last_time(shown[0])

    low, size = bounds_of(shown)
    flat = flat_axes(fields[0]) if fields else [axis for axis in range(3) if size[axis] == 0]
    clouds = bool(fields) and not flat and "ql" in fields[0].CellData.keys()
    if fields and not flat:
        show_volume(view, fields[0], clouds)
        outline = simple.Show(fields[0], view)
        outline.Representation, outline.Opacity = "Outline", 0.3
        outline.AmbientColor = outline.DiffuseColor = WHITE
    elif fields or slices:
        show_planes(view, shown)
    for cloud in particles:
        show_particles(view, cloud)

    summary = folder / "summary.json"
    title = json.loads(summary.read_bytes()).get("title", "") if summary.exists() else ""
    show_captions(view, title, shown[0])
    view.UseColorPaletteForBackground = 0
    view.BackgroundColorMode = "Gradient"
    view.Background, view.Background2 = SKY if clouds else NIGHT
    view.OrientationAxesVisibility = 0
    aim_camera(view, low, size, flat)
    simple.SetActiveSource(shown[0])
    simple.Render(view)


main()
