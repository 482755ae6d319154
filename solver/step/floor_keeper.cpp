#include "solver/step/floor_keeper.hpp"

#include <algorithm>
#include <numeric>

namespace slabflow {
namespace {

template <class Real>
struct StandingSampler {
  FieldRange<Real> fields;
  const Real* backgrounds;

  SLABFLOW_INLINE Samples<1> operator()(const Cell& cell, int part) const {
    const Real value = fields[part][cell.index];
    return {(value < backgrounds[part] ? standing::below_background : 0) +
            (value < 0 ? standing::negative - standing::below_background : 0)};
  }
};

/// Part 0 is what a cell lacks, and part 1 what it has to spare.
template <class Real>
struct TallySampler {
  const Real* scalar;
  Real floor;

  SLABFLOW_INLINE Samples<1> operator()(const Cell& cell, int part) const {
    const Real above = scalar[cell.index] - floor;
    return {larger(part == 0 ? -above : above, Real(0))};
  }
};

template <class Real>
std::vector<Real> per_mass_of(const Model<Real>& model) {
  std::vector<Real> values(model.layout.nz);
  for (int k = 0; k < model.layout.nz; ++k) {
    values[k] = static_cast<Real>(model.density(0) / (model.density(k) * model.setup.grid.dz(k)));
  }
  return values;
}

double total(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

/// Fills every cell that lacks, at the cost of its own level, or of all where that has too little.
template <class Real>
std::vector<Levy<Real>> settlement(const std::vector<double>& lack,
                                   const std::vector<double>& spare) {
  double unpaid = 0;
  double left = 0;
  for (std::size_t k = 0; k < lack.size(); ++k) {
    unpaid += std::max(lack[k] - spare[k], 0.0);
    left += std::max(spare[k] - lack[k], 0.0);
  }
  const double common = unpaid < left ? unpaid / left : 1;
  std::vector<Levy<Real>> levies;
  for (std::size_t k = 0; k < lack.size(); ++k) {
    const double own = lack[k] < spare[k] ? lack[k] / spare[k] : 1;
    levies.push_back({static_cast<Real>(own + (1 - own) * common), Real(INFINITY)});
  }
  return levies;
}

}  // namespace

template <class Real>
FloorKeeper<Real>::FloorKeeper(const Model<Real>& model)
    : model_(model),
      backgrounds_(to_device("backgrounds", std::vector<Real>(model.initial.backgrounds.begin(),
                                                              model.initial.backgrounds.end()))),
      per_mass_(to_device("per mass", per_mass_of(model))),
      surveyed_("standings", model.setup.fields.size() * model.layout.nz),
      levies_("levies", model.layout.nz),
      surveyor_(model.layout),
      tallier_(model.layout) {
  for (int field = first_amount(model.setup); field < model.field_count; ++field) {
    amounts_.push_back({field, model.initial.backgrounds[field]});
  }
}

template <class Real>
void FloorKeeper<Real>::choose(std::span<double> values) {
  const std::span floors = values.subspan(StepInputs::floors_at, model_.field_count);
  std::ranges::fill(floors, no_floor);
  for (Amount& amount : amounts_) {
    amount.drains = drains_of(model_.setup, amount.field, model_.step_inputs, values);
    floors[amount.field] = amount.floor = floor_of(
        amount.drains, amount.background, amount.standing, is_water(model_.setup, amount.field));
  }
}

template <class Real>
void FloorKeeper<Real>::survey(const Dispatch& dispatch) {
  if (amounts_.empty()) return;
  const Layout& layout = model_.layout;
  const int first = amounts_.front().field;
  const StandingSampler<Real> sampler{{model_.fields()[first], model_.fields().stride},
                                      backgrounds_.data() + first};
  dispatch("least_values", bytes_of<Real>(count(), layout, layout.levels),
           [&] { surveyor_.into<Largest, 1>(surveyed_.data(), sampler, layout.levels, count()); });
}

template <class Real>
void FloorKeeper<Real>::note(std::span<const double> standings) {
  const int nz = model_.layout.nz;
  for (int n = 0; n < count(); ++n)
    amounts_[n].standing = std::ranges::max(standings.subspan(n * nz, nz));
}

template <class Real>
bool FloorKeeper<Real>::lift(const Slab<TracerLevel<Real>>& slab) {
  bool lifted = false;
  for (Amount& amount : amounts_) {
    const double lowest_allowed =
        amount.floor == amount.background ? standing::on_background : standing::below_background;
    if (amount.floor == no_floor || amount.standing <= lowest_allowed) continue;
    lift(amount, slab);
    amount.standing = lowest_allowed;
    lifted = true;
  }
  return lifted;
}

template <class Real>
void FloorKeeper<Real>::lift(const Amount& amount, const Slab<TracerLevel<Real>>& slab) {
  const BackfillArguments<Real> arguments{model_.constants.spacing, static_cast<Real>(amount.floor),
                                          model_.fields()[amount.field],
                                          model_.fields(1)[amount.field], per_mass_.data()};
  // What a drain took beyond what was there is given back, and borrowed from nowhere.
  if (std::ranges::max(amount.drains.by_level) > 0) {
    std::vector<Levy<Real>> refunds;
    refunds.reserve(amount.drains.by_level.size());
    for (const double taken : amount.drains.by_level)
      refunds.push_back({0, static_cast<Real>(taken)});
    levy(arguments, refunds, slab);
  }

  // Borrowing ends when the rest is too little to matter, or has no neighbours to borrow from.
  // Single precision would round away a levy of the larger share, and so let the total drift.
  constexpr double negligible = sizeof(Real) == 8 ? 1e-7 : 1e-10;
  constexpr int most_rounds = 8;
  Tally found = tally(arguments);
  double before = INFINITY;
  for (int round = 0; round < most_rounds; ++round) {
    const double lack = total(found.lack);
    if (lack <= negligible * total(found.spare) || lack > 0.9 * before) break;
    before = lack;
    complete_halo(arguments.scalar);
    find_demand(arguments, slab);
    complete_halo(arguments.demand);
    meet_demand(arguments, slab);
    found = tally(arguments);
  }
  if (total(found.lack) > 0) levy(arguments, settlement<Real>(found.lack, found.spare), slab);
}

template <class Real>
typename FloorKeeper<Real>::Tally FloorKeeper<Real>::tally(
    const BackfillArguments<Real>& arguments) {
  const int nz = model_.layout.nz;
  std::vector<double> means =
      tallier_.to_host<Mean, 1>(TallySampler<Real>{arguments.scalar, arguments.floor}, 2);
  ranks::sum(means);
  Tally found;
  for (int k = 0; k < nz; ++k) {
    const double mass = model_.density(k) * model_.setup.grid.dz(k);
    found.lack.push_back(mass * means[k]);
    found.spare.push_back(mass * means[nz + k]);
  }
  return found;
}

template <class Real>
void FloorKeeper<Real>::levy(const BackfillArguments<Real>& arguments,
                             const std::vector<Levy<Real>>& levies,
                             const Slab<TracerLevel<Real>>& slab) {
  upload(levies_.data(), levies);
  apply_levies(arguments, levies_.data(), slab);
}

template <class Real>
void FloorKeeper<Real>::complete_halo(Real* field) {
  exchange_.add_halo(model_.layout, field, model_.layout.halo);
  exchange_.complete();
}

template class FloorKeeper<float>;
template class FloorKeeper<double>;

}  // namespace slabflow
