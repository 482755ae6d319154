#include <gmock/gmock.h>

#include "solver/case/reader.hpp"
#include "tests/solver/case/samples.hpp"

namespace slabflow {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

struct Fault {
  const char* input;
  const char* message;
};

std::string refusal_of(const std::string& text) {
  return refusal([&] { parse_case(text); });
}

std::string repeated(const std::string& text, int count) {
  std::string all;
  for (int n = 0; n < count; ++n) all += text;
  return all;
}

/// Each input is added to the least case, so that it starts on line 6, within `[time]`.
void expect_in_file(std::initializer_list<Fault> faults) {
  for (const auto& [input, message] : faults) {
    EXPECT_THAT(refusal_of(least_case + input), HasSubstr(message)) << input;
  }
}

/// Each input is a `--set` on the case that has every key.
void expect_in_flag(std::initializer_list<Fault> faults) {
  for (const Fault& fault : faults) {
    EXPECT_THAT(refusal([&] { read_case(sample_path("every_key.toml"), {{fault.input}, {}}); }),
                HasSubstr(fault.message))
        << fault.input;
  }
}

TEST(Refusal, NamesFileLineKeyAndTheNearestName) {
  expect_in_file({
      {"[phisics]", "case.toml:6: unknown key `phisics`; the nearest is `physics`"},
      {"CFL = 1", "case.toml:6: unknown key `time.CFL`; the nearest is `cfl`"},
      {"[output]\n\nfields = { evry = 1 }",
       ":8: unknown key `output.fields.evry`; the nearest is `every`"},
      {"[physics]\nclosure = 'smagorinski'",
       ":7: physics.closure: `smagorinski` is not a choice here; the nearest is `smagorinsky`"},
      {"[initial]\ntheta = 300", ":7: unknown key `initial.theta`"},
      {"[initial]\ntheta = 300", "Scalars come from physics.thermodynamics"},
  });
  EXPECT_THAT(refusal([] { read_case("bomx"); }), HasSubstr("the nearest is `bomex`"));
  EXPECT_THAT(refusal([] { read_case(sample_path("")); }),
              HasSubstr("cannot be read: Is a directory"));
}

TEST(Refusal, OfWhatIsMissing) {
  EXPECT_EQ(refusal_of(""), "case.toml: grid.cells is missing");
  expect_in_file({
      {"[physics]\nthermodynamics = 'dry'\n[initial]\nu = 1",
       "case.toml:8: initial.theta is missing"},
      {"[physics]\nthermodynamics = 'buoyancy'\n[initial]\nb = 0", "bottom.b is missing"},
      {"[physics]\ntracers = ['dye']", "initial.dye is missing"},
      {"[bottom]\nmomentum = 'rough'", ":6: bottom.roughness is missing"},
      {"[top]\nmomentum = 'no-slip'", "physics.viscosity is missing"},
      {"[physics]\nclosure = 'smagorinsky'\n[top]\nmomentum = 'no-slip'", "viscosity is missing"},
      {"[physics]\ntracers = ['s']\n[initial]\ns = 0\n[top]\ns = { value = 1 }",
       "top.s: a `value` has no effect"},
      {"[physics]\ntracers = ['s']\n[initial]\ns = 0\n[top]\ns = { gradient = 't / 1000' }",
       ":11: top.s: a `gradient` has no effect"},
      {"[noise]\nseed = 1", "noise.amplitude is missing"},
      {"[particles]\nrelease = 1", "particles: needs count or positions"},
      {"[output]\nslices = { every = 1 }", "output.slices: needs a plane"},
      {"[initial]\nu = { value = [1] }", "initial.u: a table needs a list of z"},
  });
}

TEST(Refusal, OfWhatIsGivenTwice) {
  expect_in_file({{"end = 5", "case.toml:6: "}, {"end = 5", "redefine existing integer 'end'"}});
  expect_in_flag({
      {"physics.limited=['qt','qt']", "`qt` is given twice"},
      {"output.slices.x=[1,1.0]", "1 is given twice"},
      {"physics.tracers=['a','a']", "a field of that name already"},
  });
}

TEST(Refusal, OfTablesAndHeightsThatDoNotFit) {
  expect_in_flag({
      {"initial.u={z=[0,1],value=[1]}", "initial.u.value: must list 2 values, but lists 1"},
      {"initial.u={z=[0,5,5],value=[1,2,3]}", "initial.u.z: must rise, but 5 follows 5"},
      {"initial.u={z=[],value=[]}", "must not be empty"},
      {"initial.u={t=[0],value=[1]}", "unknown key `initial.u.t`"},
      {"initial.u=[1,2]", "a list needs its nodes"},
      {"forcing.subsidence={z=[0,1],t=[0,1],value=[[1,2],[3]]}", "must list 2 values"},
      {"grid.z_faces=[0,500,1000]", "grid.z_faces: must list 5 values"},
      {"grid.z_faces=[0,500,400,600,1000]", "must rise to the top"},
      {"grid.z_faces=900*s", "must run from 0 to the domain's top, 1000, but runs from 0 to 900"},
      {"grid.z_faces=1+999*s", "must run from 0"},
      {"grid.z_faces=1000*s*(s-0.5)/(s-0.5)", "nan follows 250"},
      {"grid.z_faces=1000*z", "cannot depend on `z`"},
  });
}

TEST(Refusal, OfOptionsThatClashOrWouldBeIgnored) {
  expect_in_file({
      {"cfl = 1\nstep = 1", ":7: time.step: cannot be combined with time.cfl"},
      {"step = 1\nmax_step = 2", "time.max_step: has no effect"},
      {"[physics]\nsmagorinsky_constant = 0.1", "has no effect without physics.closure"},
      {"[physics]\ndiffusivity = 1", "has no effect without a scalar"},
      {"[physics]\nlimited = ['u']", "physics.limited: `u` is not a choice"},
      {"[reference]\ntheta = 300", "reference.theta: has no effect"},
      {"[reference]\ndensity = 'anelastic'", "needs physics.thermodynamics"},
      {"[top]\nroughness = 1", "has no effect without top.momentum = \"rough\""},
      {"[bottom]\nfriction_velocity = 1", "bottom.friction_velocity: has no effect"},
      {"[bottom]\nmomentum = 'rough'\nroughness = 1\nstable_heat = 5",
       "stable_heat: has no effect"},
      {"[forcing]\ngeostrophic_u = 1", "has no effect without forcing.coriolis"},
      {"[forcing]\nsubsidence_moves_wind = true", "has no effect without forcing.subsidence"},
      {"[forcing]\nsubsidence = -0.01\nsubsidence_moves_wind = false", "nothing else to move"},
      {"[forcing]\nbulk_velocity = 1\npressure_gradient = 1", "cannot be combined"},
      {"[forcing]\ntendency.w = 1", "unknown key `forcing.tendency.w`"},
      {"[output]\nfields = { every = 1, variables = ['ql'] }", "`ql` is not a choice"},
      {"[output]\nfields = { every = 1, variables = ['eddy_viscosity'] }", "is not a choice"},
      {"[particles]\npositions = [[1, 1, 1]]\nseed = 1", "particles.seed: has no effect"},
      {"[particles]\ncount = 1\nstride = 2", "has no effect without output.fields"},
      {"[[expect]]\nname = 'a'", "expect: has no effect without output.statistics"},
  });
  expect_in_flag({
      {"top.roughness=1", "--set `top.roughness=1`: top.roughness: has no effect"},
      {"top.qt={flux=0,value=0}", "cannot be combined"},
      {"bottom.qt={flux=0}", "theta and qt must both have a `value`, or neither"},
      {"bottom.roughness=31.25", "must be below 31.25"},
      {"grid={cells=[4,4,4],size=[1e3,1e3,3e4]}", "the Exner function would fall"},
      {"forcing.sponge.start=1000", "must be below the domain's top"},
  });
}

TEST(Refusal, OfAbsurdValues) {
  expect_in_file({{"max_step = 00:01:00", "case.toml:6: no key takes a date or a time of day"}});
  expect_in_flag({
      {"time.end=nan", "time.end: must lie between"},
      {"time.end=inf", "time.end: must lie between"},
      {"time.end=0", "time.end: must lie between"},
      {"time.end=true", "must be a number, but is `true`"},
      {"time.cfl=100", "time.cfl: is 100, but upwind5 advection is stable only up to 1.43"},
      {"physics.viscosity=-1e-5", "but is -1e-05"},
      {"physics.viscosity=1e300", "physics.viscosity: must lie between"},
      {"grid.cells=[4,0,4]", "grid.cells: must lie between 1 and 1000000"},
      {"grid.cells=[4,4.5,4]", "must be a whole number"},
      {"grid.cells=[4,4,9223372036854775807]", "grid.cells: must lie between"},
      {"grid.size=[1,1]", "must list 3 values"},
      {"initial.theta=20", "initial.theta: must lie between 100 and 5000"},
      {"initial.theta=20+z/100", "add 273.15 to degrees Celsius"},
      {"bottom.theta.value=t>51 && t<51.01 ? 20 : 300", "but is 20 at"},
      {"bottom.qt.value=17", "divide g/kg by 1000"},
      {"reference.surface_pressure=1013", "multiply hPa by 100"},
      {"initial.qt=17", "initial.qt: must lie between 0 and 0.2"},
      {"initial.qt=0.01-z/1e4", "but is -0.005625 at z = 156.25"},
      {"reference.surface_pressure=1013", "surface_pressure: must lie between"},
      {"reference.quadrature_points=65537", "between 1 and 65536"},
      {"noise.seed=-1", "noise.seed: must lie between"},
      {"forcing.nudging.v.rate=1-t", "rate: must lie between 0"},
      {"output.statistics.every=0", "every: must lie between"},
      {"output.slices.z=[1001]", "output.slices.z: must lie between 0 and 1000"},
      {"particles.count=0", "particles.count: must lie between"},
      {"particles.box_max=[1,1,1]", "must not be below particles.box_min"},
      {"particles.positions=[[1,501,1]]", "must lie between 0 and 500"},
      {R"(title="a\nb")", "must be one line"},
  });
}

TEST(Refusal, OfFormulasThatDoNotSayWhatWasMeant) {
  expect_in_flag({
      {"time.end=1,5", "decimal point"},
      {"initial.u=z=3", "cannot assign"},
      {"initial.u=z**2", "write a power with ^"},
      {"initial.u=2z", "cannot read the formula `2z`"},
      {"initial.u=sine(z)", "the functions are abs, acos"},
      {"initial.u=max(1,5,z)", "Too many parameters"},
      {"initial.u=\u22125", "character 1 is not a plain"},
      {"initial.u=''", "initial.u: cannot read the formula"},
      {"initial.u=t", "initial.u: cannot depend on `t`"},
      {"top.qt.flux=z", "cannot depend on `z`; the only choice is `t`"},
      {"time.end=3*h", "without variables, but uses `h`"},
      {"time.end=1/0", "but is inf"},
      {"initial.u=sqrt(z-100)", "initial.u: `sqrt(z-100)` is not finite at"},
      {"initial.u=max(0,log(-z))", "is not finite"},
      {"expect=[{name='a',quantity='theta_flx'}]", "the nearest is `theta_flux`"},
  });
}

TEST(Refusal, OfTracerNamesThatCollide) {
  for (const std::string name : {"", "2a", "a b", "a<b", "é", "w", "b", "ql", "pressure", "time",
                                 "z", "u_flux", "dye_variance", "tke_shear", "particle",
                                 "roughness", "pi", "a_name_that_is_longer_than_32_bytes"}) {
    EXPECT_THAT(refusal_of(least_case + "[physics]\ntracers = ['dye', '" + name + "']"),
                HasSubstr("cannot name a tracer"))
        << name;
  }
  expect_in_file({{"[physics]\ntracers = ['dye_flux', 'dye']", "`dye_flux` is taken"}});
}

TEST(Refusal, OfMalformedFlags) {
  expect_in_flag({
      {"time.end", "must be key=value"},
      {"time.end=", "must be key=value"},
      {"=1", "is not a key"},
      {"time..end=1", "is not a key"},
      {"time.end.x=1", "`end` is not a table"},
      {"time.ned=1", "--set `time.ned=1`: unknown key `time.ned`; the nearest is `end`"},
      {"time.max_stp=unset", "the nearest is `max_step`"},
      {"physics.tracers=[a,b]", "If the shell took quotes away"},
      {"time.end=1\ntitle='x'", "time.end: cannot read the formula"},
      {"title=\xE9", "--set `title="},
  });
  for (const char* grid :
       {"", "64", "64x64", "8x8x8x8", "8x-8x8", "8x8x8.5", "0x8x8", "8x8x99999999999"}) {
    EXPECT_THAT(refusal([&] { read_case("drycbl", {{}, grid}); }), StartsWith("--grid: ")) << grid;
  }
}

TEST(Refusal, PastTheLimitsOfSizeAndNesting) {
  EXPECT_THAT(refusal_of("a = " + repeated("[", 17) + repeated("]", 17)), HasSubstr("16 deep"));
  EXPECT_THAT(refusal_of("a = " + repeated("[", 100000)), HasSubstr("nested value depth"));
  for (const char* part : {"a.", "1.", "1.\",\"."}) {
    EXPECT_THAT(refusal_of(repeated(part, 200000) + "a = 1"), HasSubstr("16 deep")) << part;
  }
  EXPECT_THAT(refusal_of(least_case + "cfl = '" + repeated("(", 5000) + "'"),
              HasSubstr("4000 characters"));
  EXPECT_THAT(refusal_of(least_case + "[physics]\ntracers = [" + repeated("'a',", 65) + "]"),
              HasSubstr("at most 64 tracers"));
  EXPECT_THAT(refusal([] { read_case("/dev/zero"); }), HasSubstr("over the limit of 16 MB"));

  const std::string many =
      "[particles]\npositions = [" + repeated("[1.5, 2.5, 3.5],\n", 5000) + "]";
  EXPECT_EQ(parse_case(least_case + many).setup.particles->count, 5000);
}

}  // namespace
}  // namespace slabflow
