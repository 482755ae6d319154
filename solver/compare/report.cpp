#include "solver/compare/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "solver/case/text.hpp"

namespace slabflow::comparison {
namespace {

constexpr std::size_t most_profiles_shown = 12;

using Row = std::vector<std::string>;

void append(Row& row, const Row& more) {
  row.insert(row.end(), more.begin(), more.end());
}

/// Aligns the first `words` columns left and the rest, which are numbers, right.
std::string table(const std::vector<Row>& rows, std::size_t words) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t n = 0; n < row.size(); ++n) widths[n] = std::max(widths[n], row[n].size());
  }
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t n = 0; n < row.size(); ++n) {
      text += n < words ? fmt::format("  {:<{}}", row[n], widths[n])
                        : fmt::format("  {:>{}}", row[n], widths[n]);
    }
    text += '\n';
  }
  return text;
}

/// Four significant digits, and no exponent.
std::string figure(double value) {
  const int decimals = int{value < 10} + int{value < 100} + int{value < 1000};
  return fmt::format("{:.{}f}", value, value < 1 ? 4 : decimals);
}

std::string duration(double seconds) {
  return seconds < 1e-3 ? figure(seconds * 1e6) + " us" : figure(seconds * 1e3) + " ms";
}

std::string percent(double share) {
  return fmt::format("{:.0f}%", 100 * share);
}

/// A variant as flags, without their dashes, and their values.
struct Choices {
  Row flags;
  Row values;

  Choices(const Variant& variant, const Report& report) {
    const LaunchOptions& launch = variant.launch;
    add("strategy", flag_text(launch.strategy));
    add("block", flag_text(launch.block));
    add("coarsen", std::to_string(launch.coarsen));
    add("climb", std::to_string(launch.climb));
    if (report.plan.platform.has_graphs()) add("launch", flag_text(launch.launch));
    if (report.plan.particle_choices) {
      add("particle-order", flag_text(variant.particles.order));
      add("particle-sampling", flag_text(variant.particles.sampling));
    }
    if (!report.plan.tracer_choices) return;
    add("remainder", flag_text(variant.tracer.remainder));
    add("min-blocks", std::to_string(variant.tracer.min_blocks));
  }

  void add(const char* flag, const std::string& value) {
    flags.emplace_back(flag);
    values.push_back(value);
  }
};

/// The shortest name that tells a result from the others of its ranking.
std::string label(const Result& result, const Ranking& ranking, const Report& report) {
  const Choices own(result.variant, report);
  Names words{own.values.front()};
  for (std::size_t n = 1; n < own.values.size(); ++n) {
    const bool varies = std::ranges::any_of(ranking.results, [&](const Result& other) {
      return Choices(other.variant, report).values[n] != own.values[n];
    });
    if (varies) words.push_back(fmt::format("{}={}", own.flags[n], own.values[n]));
  }
  return joined(words, " ");
}

std::string name_of(const Workload& workload) {
  const Case::Reference& reference = workload.setup.reference;
  return fmt::format(
      "{}, {} precision{}", flag_text(workload.cells()), flag_text(workload.precision),
      reference.anelastic ? fmt::format(", level cost {}", reference.quadrature_points) : "");
}

std::ptrdiff_t count_of_rank(const Ranking& ranking, int rank) {
  return std::ranges::count(ranking.results, rank, &Result::rank);
}

std::string ranked_table(const Ranking& ranking, const Report& report) {
  const Result& best = ranking.results.front();
  const std::string repeat = report.plan.only ? "update" : "step";
  Row head{"rank"};
  append(head, Choices(best.variant, report).flags);
  const std::size_t words = head.size();
  append(head, {"ns/cell", "spread", "per " + repeat, repeat + "s/s", "slower"});
  std::vector<Row> rows{head};
  for (const Result& result : ranking.results) {
    const double time = result.time.median;
    Row& row = rows.emplace_back();
    row.push_back(
        fmt::format("{}{}", result.rank, count_of_rank(ranking, result.rank) > 1 ? "=" : ""));
    append(row, Choices(result.variant, report).values);
    append(row, {figure(ranking.ns_per_cell(time)),
                 fmt::format("{:.1f}%", 100 * result.time.spread()), duration(time),
                 figure(1 / time), fmt::format("{:.1f}%", 100 * (time / best.time.median - 1))});
  }
  return table(rows, words);
}

const KernelProfile* find_kernel(const Result& result, const std::string& name) {
  const auto found = std::ranges::find(result.kernels, name, &KernelProfile::name);
  return found == result.kernels.end() ? nullptr : &*found;
}

std::string kernel_table(const Ranking& ranking, const Report& report) {
  const bool gpu = report.plan.platform.gpu;
  const auto shown =
      std::span(ranking.results).first(std::min(ranking.results.size(), most_profiles_shown));
  Names names;
  for (const Result& result : shown) {
    for (const KernelProfile& kernel : result.kernels) {
      if (!contains(names, kernel.name)) names.push_back(kernel.name);
    }
  }
  std::vector<Row> rows{{"kernel", "variant", "time", "GB/s", "of copy"}};
  if (gpu) append(rows.front(), {"registers", "shared B", "occupancy"});
  for (std::string heading : names) {
    const std::string name = heading;
    for (const Result& result : shown) {
      const KernelProfile* kernel = find_kernel(result, name);
      if (kernel == nullptr) continue;
      rows.push_back({std::exchange(heading, ""), label(result, ranking, report),
                      duration(kernel->seconds),
                      fmt::format("{:.1f}", Testbed::bandwidth(*kernel) / 1e9),
                      percent(report.testbed.share_of_copy_speed(*kernel))});
      if (!gpu) continue;
      append(rows.back(), {std::to_string(kernel->registers), std::to_string(kernel->shared_bytes),
                           percent(kernel->occupancy)});
    }
  }
  std::string text = table(rows, 2);
  if (shown.size() < ranking.results.size()) {
    text += fmt::format("  These are the {} fastest variants; --json saves all.\n", shown.size());
  }
  return text;
}

/// Names the kernel in which `loser` falls furthest behind the winner, if kernels explain much of
/// it.
std::string reason(const Result& loser, const Ranking& ranking, const Report& report) {
  const Result& best = ranking.results.front();
  const auto loss = [&](const KernelProfile& kernel) {
    const KernelProfile* rival = find_kernel(best, kernel.name);
    return kernel.seconds - (rival != nullptr ? rival->seconds : 0);
  };
  const auto worst = std::ranges::max_element(loser.kernels, {}, loss);
  const double behind = loser.time.median - best.time.median;
  std::string text =
      fmt::format("{} is {} behind", label(loser, ranking, report), duration(behind));
  if (worst == loser.kernels.end() || loss(*worst) < behind / 4) {
    return text + ", and no single kernel explains it.\n";
  }
  if (!report.plan.only)
    text += fmt::format(", and loses {} in {}", duration(loss(*worst)), worst->name);
  const KernelProfile* rival = find_kernel(best, worst->name);
  if (rival != nullptr && rival->registers != worst->registers) {
    text += fmt::format(" ({} registers against {}, occupancy {} against {})", worst->registers,
                        rival->registers, percent(worst->occupancy), percent(rival->occupancy));
  }
  return text + ".\n";
}

std::string flow_check(const Ranking& ranking, const Report& report) {
  if (ranking.results.size() == 1) return {};
  const double limit = round_off_limit(ranking.workload->precision);
  std::string faults;
  double largest = 0;
  for (const Result& result : ranking.results) {
    largest = std::max(largest, result.difference.relative);
    if (ranking.has_same_flow(result)) continue;
    faults += fmt::format(
        "DIFFERENT FLOW: {} is off the first variant by {:.1e} in {} (limit {:.0e}).\n",
        label(result, ranking, report), result.difference.relative, result.difference.field, limit);
  }
  if (!faults.empty()) return faults;
  if (largest == 0) return "All variants computed the same flow, bit for bit.\n";
  return fmt::format("All variants computed the same flow, within {:.1e} (limit {:.0e}).\n",
                     largest, limit);
}

std::string verdict(const Ranking& ranking, const Report& report) {
  if (!ranking.flows_agree()) return "No winner, as the flows differ.\n";
  const auto& results = ranking.results;
  const auto tied = count_of_rank(ranking, 1);
  std::string text;
  if (tied < std::ssize(results)) text += reason(results[tied], ranking, report);
  if (tied + 1 < std::ssize(results)) text += reason(results.back(), ranking, report);
  return text + fmt::format("Winner{}: {}\n", tied > 1 ? fmt::format(", in a tie of {}", tied) : "",
                            report.flags(results.front().variant));
}

}  // namespace

std::string Report::flags(const Variant& variant) const {
  const Choices choices(variant, *this);
  Names words;
  for (std::size_t n = 0; n < choices.flags.size(); ++n) {
    words.push_back(fmt::format("--{} {}", choices.flags[n], choices.values[n]));
  }
  return joined(words, " ");
}

std::string Report::opening() const {
  const int ranks = plan.platform.ranks;
  const std::size_t count = plan.workloads.size() * plan.variants.size();
  std::string text = fmt::format("{}: {} variant{} of {} on {}{}, which copies {:.0f} GB/s\n",
                                 plan.case_name, count, count > 1 ? "s" : "",
                                 plan.only ? "the kernel " + *plan.only : "the whole step",
                                 ranks > 1 ? fmt::format("{} ranks of ", ranks) : "",
                                 testbed.device, testbed.copy_speed / 1e9);
  if (ranks > 1) text += "Kernel figures are those of the first rank.\n";
  for (const std::string& note : plan.notes) text += note + '\n';
  return text;
}

std::string Report::text(const Ranking& ranking) const {
  const Result& best = ranking.results.front();
  std::string text =
      fmt::format("\n== Grid {}: medians of {} rounds\n\n{}\n{}\n", name_of(*ranking.workload),
                  best.samples.size(), kernel_table(ranking, *this), ranked_table(ranking, *this));
  if (ranking.table_seconds) {
    text += fmt::format(
        "precompute takes {} to fill its tables, at the start and when their inputs change.\n",
        duration(*ranking.table_seconds));
  }
  return text + flow_check(ranking, *this) + verdict(ranking, *this);
}

std::string Report::closing(std::span<const Ranking> rankings) const {
  std::string text;
  if (rankings.size() > 1) {
    std::vector<Row> rows{{"workload", "winner", "ties with", "ns/cell"}};
    for (const Ranking& ranking : rankings) {
      const Result& best = ranking.results.front();
      rows.push_back({name_of(*ranking.workload),
                      ranking.flows_agree() ? label(best, ranking, *this) : "none",
                      std::to_string(count_of_rank(ranking, 1) - 1),
                      figure(ranking.ns_per_cell(best.time.median))});
    }
    text = "\n== All workloads\n\n" + table(rows, 2);
  }
  if (plan.variants.size() == 1) return text;
  return text + fmt::format(
                    "\nA tie (=) means that the medians' 90% intervals (the spread) overlap, "
                    "or that they lie within {}.\n",
                    percent(tie_margin));
}

}  // namespace slabflow::comparison
