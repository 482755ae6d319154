#include "solver/particles/swarm.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <optional>

#include "kernels/particles/move.hpp"
#include "mesh/errors.hpp"
#include "solver/particles/census.hpp"
#include "solver/particles/layers.hpp"
#include "solver/particles/listing.hpp"
#include "solver/particles/migration.hpp"

namespace slabflow {
namespace {

/// How the stepper moves the particles.
struct Ticket {
  double share = 0;  ///< of a step, after the release
  int substeps = 1;

  bool operator==(const Ticket&) const = default;
};

/// The levels that a settling particle falls through in a second, at most.
double fall_rate(const Case& setup) {
  double thinnest = setup.grid.height();
  for (int k = 0; k < setup.grid.nz; ++k) thinnest = std::min(thinnest, setup.grid.dz(k));
  return std::abs(setup.particles->settling) / thinnest;
}

template <class Real>
class SwarmIn final : public Swarm {
 public:
  SwarmIn(const Model<Real>& model, Board board, const ParticleOptions& options)
      : model_(model),
        wanted_(*model.setup.particles),
        board_(std::move(board)),
        layers_(model),
        walls_{static_cast<Real>(wanted_.settling)},
        fall_rate_(fall_rate(model.setup)),
        given_(given_positions(model.setup)),
        bricks_(model.layout),
        migrate_(model.layout.nz) {
    set_options(options);
    reset();
  }

  Points points(Precision precision) override {
    const Picks picks = pick(store_, model_.setup, wanted_.stride, pool_);
    return precision == Precision::float32
               ? list_points<float>(model_, store_.cloud(), layers_.locator(), picks)
               : list_points<double>(model_, store_.cloud(), layers_.locator(), picks);
  }

  State state() override {
    return list_state(store_.cloud(), pick(store_, model_.setup, 1, pool_));
  }

  void clear() override {
    store_.resize(0);
    steps_to_sort_ = 0;
    boarded_.reset();
  }

  void insert(const State& part) override { insert_state(store_, layers_.locator(), part, pool_); }

  [[nodiscard]] ParticleOptions options() const override { return options_; }

  void set_options(const ParticleOptions& options) override {
    if (options_.order == ParticleOrder::sorted && options.order == ParticleOrder::none) {
      // Back to the order of their release, or this choice would be timed on the other's work.
      pick_by_id(store_, wanted_.count, 1);
      rearrange(store_);
    }
    steps_to_sort_ = 0;
    options_ = options;
    boarded_.reset();
    lattice_ =
        PackedSides<Real>::shaped_for(model_.layout.nx, model_.layout.ny, model_.layout.levels);
    if (options.sampling == ParticleSampling::packed && lattice_memory_.size() == 0) {
      lattice_memory_ = DeviceArray<Sides<Real>>("particle lattice", lattice_.size());
    }
    lattice_.cells = lattice_memory_.data();
  }

  void reset() override {
    clear();
    admit(store_, layers_.locator(), wanted_.count, origins());
  }

  void settle() override {
    migrate_(store_, {layers_.locator(), walls_, false});
    std::array count{static_cast<double>(store_.cloud().count)};
    ranks::sum(count);
    if (count[0] != static_cast<double>(wanted_.count)) {
      throw InputError(fmt::format("the state holds {} particles, and the case has {}", count[0],
                                   wanted_.count));
    }
  }

  void prepare(const StepSpan& span, const Dispatch& dispatch) override {
    // The clock lands on the release, unless an output time is very near it.
    const double waiting = std::clamp(wanted_.release - span.start, 0.0, span.length);
    const double share = span.end < wanted_.release ? 0
                         : waiting == 0 ? 1
                                        : std::max(span.end - wanted_.release, 0.0) / span.length;
    if (waiting > 0) keep_to_ground(waiting);
    // A power of two seldom changes, and each change has the step recorded anew.
    constexpr double most_substeps = 1 << 16;
    const double levels = std::min(fall_rate_ * share * span.length, most_substeps);
    const Ticket ticket{share,
                        static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::ceil(levels))))};
    if (ticket != boarded_) {
      boarded_ = ticket;
      board_([this, ticket](const StageCopies& plan, const Dispatch& in_stage) {
        if (ticket.share > 0) ride(plan, ticket, in_stage);
      });
    }
    if (share == 0) return;
    if (steps_to_sort_ == 0) sort(dispatch);
    --steps_to_sort_;
  }

  void sort(const Dispatch& dispatch) override {
    steps_to_sort_ = steps_between_sorts;
    if (options_.order != ParticleOrder::sorted) return;
    constexpr double kept_bytes = 3 * sizeof(Real) + sizeof(std::int64_t) + sizeof(Laps);
    dispatch(particle_sort_kernel, 2 * kept_bytes * store_.cloud().count, [this] {
      find_order_by_cell(store_, layers_.locator(), bricks_);
      rearrange(store_);
    });
  }

  [[nodiscard]] double longest_step() const override {
    constexpr double levels_in_a_step = 64;
    return levels_in_a_step / fall_rate_;
  }

  void add_statistics(output::Record& record, double time) override {
    const CensusKernel<Real> census{store_.cloud(), layers_.locator(), walls_, origins(), {}, {}};
    std::ranges::move(particle_statistics(model_.setup, census, time), std::back_inserter(record));
  }

  [[nodiscard]] std::size_t bytes() const override {
    return store_.bytes() + lattice_memory_.size() * sizeof(Sides<Real>);
  }

 private:
  [[nodiscard]] Origins<Real> origins() const { return origins_of<Real>(model_.setup, given_); }

  [[nodiscard]] MoveArguments<Real> move_arguments(const StageCopies& plan, const StageCopies& air,
                                                   double share) const {
    const auto lengths = lengths_of(model_.setup.grid);
    const auto& frame = model_.setup.forcing.frame_velocity;
    return {store_.cloud(),
            layers_.locator(),
            walls_,
            {static_cast<Real>(plan.weight), model_.inputs.data()},
            plan.stage == stages.front().stage,
            plan.stage == stages.back().stage,
            {Real(share / lengths[0]), Real(share / lengths[1]), Real(share / lengths[2])},
            {Real(-frame[0]), Real(-frame[1])},
            model_.setup.forcing.subsidence ? model_.subsidence(air.stage) : nullptr};
  }

  void keep_to_ground(double seconds) {
    const auto lengths = lengths_of(model_.setup.grid);
    const auto& frame = model_.setup.forcing.frame_velocity;
    if (frame[0] == 0 && frame[1] == 0) return;
    slide_particles<Real>(store_.cloud(), {Real(-frame[0] * seconds / lengths[0]),
                                           Real(-frame[1] * seconds / lengths[1])});
  }

  /// Particles that fall through several levels in a step take it in pieces, in the wind of
  /// mid-step.
  void ride(const StageCopies& plan, const Ticket& ticket, const Dispatch& dispatch) {
    if (ticket.substeps > 1 && plan.stage != moment::middle) return;
    if (options_.sampling == ParticleSampling::packed) {
      const Layout& layout = model_.layout;
      const Velocity<Real> wind = model_.flow(plan.velocity_in).velocity;
      dispatch("particle_lattice", bytes_of<Real>(6, layout, layout.levels),
               [&] { pack_sides<Real>(layout, {wind.u.values, wind.v.values}, lattice_); });
    }
    if (ticket.substeps == 1) return take_stage(plan, plan, ticket.share, dispatch);
    for (int n = 0; n < ticket.substeps; ++n) {
      for (const StageCopies& own : stages)
        take_stage(own, plan, ticket.share / ticket.substeps, dispatch);
    }
  }

  /// The particles' own stage, in the air of the flow's.
  void take_stage(const StageCopies& plan, const StageCopies& air, double share,
                  const Dispatch& dispatch) {
    const Layout& layout = model_.layout;
    const MoveArguments<Real> arguments = move_arguments(plan, air, share);
    const Velocity<Real> wind = model_.flow(air.velocity_in).velocity;
    const auto move = [&]<class Source>(const Source& sides, int words_per_cell) {
      // A sparse cloud leaves most cells unread.
      const double count = arguments.cloud.count;
      const double cells = std::min<double>(layout.cells_in(layout.levels), 8 * count);
      const double words = (arguments.first_stage ? 6 : 9) * count + words_per_cell * cells;
      const WindSampler<Real, Source> sampler{layout, model_.constants.spacing, sides,
                                              wind.w.values};
      dispatch("particles", words * sizeof(Real), [&] { move_particles(arguments, sampler); });
    };

    if (options_.sampling == ParticleSampling::packed) {
      move(lattice_, 5);
    } else {
      move(DirectSides<Real>{wind.u.values, wind.v.values}, 3);
    }
    migrate_(store_, {layers_.locator(), walls_, !arguments.last_stage});
  }

  const Model<Real>& model_;
  const Case::Particles& wanted_;
  Board board_;
  Layers<Real> layers_;
  ParticleWalls<Real> walls_;
  double fall_rate_;
  DeviceArray<Position<double>> given_;
  BrickOrder bricks_;
  Store<Real> store_;
  Migration<Real> migrate_;
  PinnedPool pool_;
  ParticleOptions options_;
  DeviceArray<Sides<Real>> lattice_memory_;
  PackedSides<Real> lattice_;
  std::optional<Ticket> boarded_;
  int steps_to_sort_ = 0;
};

/// The most particles that any of `ranks` ranks starts with, for a box as chance would have it.
double fullest_share(const Case& setup, int ranks) {
  const Case::Particles& wanted = *setup.particles;
  const auto count = static_cast<double>(wanted.count);
  const double low = wanted.box_min[2];
  const double high = wanted.box_max[2];
  if (!wanted.positions.empty() || low == high) return count;
  double deepest = 0;
  for (int rank = 0; rank < ranks; ++rank) {
    const Levels own = share_of(setup.grid.nz, rank, ranks);
    deepest = std::max(deepest, std::min(high, layer_bottom(setup.grid, own.end)) -
                                    std::max(low, layer_bottom(setup.grid, own.begin)));
  }
  return count * (deepest / (high - low));
}

}  // namespace

template <class Real>
std::unique_ptr<Swarm> make_swarm(const Model<Real>& model, Board board,
                                  const ParticleOptions& options) {
  if (!model.setup.particles) return nullptr;
  return std::make_unique<SwarmIn<Real>>(model, std::move(board), options);
}

template std::unique_ptr<Swarm> make_swarm(const Model<float>&, Board, const ParticleOptions&);
template std::unique_ptr<Swarm> make_swarm(const Model<double>&, Board, const ParticleOptions&);

double check_particles(const Case& setup, Precision precision, const ParticleOptions& options,
                       int ranks) {
  if (!setup.particles) return 0;
  const bool single = precision == Precision::float32;
  const double count = fullest_share(setup, ranks);
  const double bytes =
      count * (ranks > 1 ? particle_headroom : 1) *
      (single ? Store<float>::bytes_per_particle : Store<double>::bytes_per_particle);
  if (count > most_particles_on_a_rank) {
    throw InputError(fmt::format(
        "particles.count: {:.0f} particles on a rank need {:.1f} GB, and a rank holds at most {}: "
        "use fewer particles or more ranks",
        count, bytes / 1e9, most_particles_on_a_rank));
  }
  if (options.sampling != ParticleSampling::packed) return bytes;
  const Grid& grid = setup.grid;
  const auto lattice =
      PackedSides<float>::shaped_for(grid.nx, grid.ny, share_of(grid.nz, 0, ranks));
  return bytes + static_cast<double>(lattice.size()) *
                     (single ? sizeof(Sides<float>) : sizeof(Sides<double>));
}

}  // namespace slabflow
