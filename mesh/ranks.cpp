#include "mesh/ranks.hpp"

#include <mpi.h>
// Needs mpi.h first.
#include <mpi-ext.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace slabflow::ranks {
namespace {

struct World {
  bool started = false;
  int rank = 0;
  int count = 1;
  int rank_on_node = 0;
  int count_on_node = 1;
  Traffic traffic;
};

World& world() {
  static World state;
  return state;
}

void check(int status) {
  if (status == MPI_SUCCESS) return;
  std::string text(MPI_MAX_ERROR_STRING, '\0');
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw std::runtime_error("MPI: " + text.substr(0, length));
}

int message_size(std::size_t size) {
  if (!std::in_range<int>(size)) throw std::runtime_error("a message between ranks exceeds 2 GiB");
  return static_cast<int>(size);
}

bool was_launched() {
  return std::ranges::any_of(std::array{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"},
                             [](const char* name) { return std::getenv(name) != nullptr; });
}

}  // namespace

Session::Session() {
  if (!was_launched()) return;  // starting MPI alone would cost a third of a second
  World& state = world();
  int provided = 0;
  check(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided));
  state.started = true;
  check(MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN));
  check(MPI_Comm_rank(MPI_COMM_WORLD, &state.rank));
  check(MPI_Comm_size(MPI_COMM_WORLD, &state.count));
  MPI_Comm node = MPI_COMM_NULL;
  check(MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node));
  check(MPI_Comm_rank(node, &state.rank_on_node));
  check(MPI_Comm_size(node, &state.count_on_node));
  check(MPI_Comm_free(&node));
}

Session::~Session() {
  if (world().started) MPI_Finalize();
}

int rank() {
  return world().rank;
}
int count() {
  return world().count;
}
int rank_on_node() {
  return world().rank_on_node;
}
int count_on_node() {
  return world().count_on_node;
}
Traffic traffic() {
  return world().traffic;
}

bool takes_device_buffers() {
  return world().started && MPIX_Query_cuda_support() != 0;
}

void abort(int status) {
  if (world().started) MPI_Abort(MPI_COMM_WORLD, status);
  std::_Exit(status);
}

void max(std::span<double> values) {
  if (count() == 1) return;
  ++world().traffic.collectives;
  check(MPI_Allreduce(MPI_IN_PLACE, values.data(), message_size(values.size()), MPI_DOUBLE, MPI_MAX,
                      MPI_COMM_WORLD));
}

void sum(std::span<double> values) {
  if (count() == 1) return;
  ++world().traffic.collectives;
  // MPI_SUM may add in any order, and a run must repeat bit for bit.
  const int size = message_size(values.size());
  std::vector<double> all(values.size() * count());
  check(
      MPI_Allgather(values.data(), size, MPI_DOUBLE, all.data(), size, MPI_DOUBLE, MPI_COMM_WORLD));
  std::ranges::fill(values, 0.0);
  for (std::size_t n = 0; n < all.size(); ++n) values[n % values.size()] += all[n];
}

std::vector<double> join(std::span<const double> values) {
  if (count() == 1) return {values.begin(), values.end()};
  world().traffic.collectives += 2;
  const int size = message_size(values.size());
  std::vector<int> sizes(count());
  check(MPI_Allgather(&size, 1, MPI_INT, sizes.data(), 1, MPI_INT, MPI_COMM_WORLD));
  std::vector<int> starts(count());
  std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), 0);
  std::vector<double> all(starts.back() + sizes.back());
  check(MPI_Allgatherv(values.data(), size, MPI_DOUBLE, all.data(), sizes.data(), starts.data(),
                       MPI_DOUBLE, MPI_COMM_WORLD));
  return all;
}

std::string first_text(const std::string& text) {
  const std::vector<double> lengths = join(std::array{static_cast<double>(text.size())});
  const auto first = std::ranges::find_if(lengths, [](double length) { return length > 0; });
  if (count() == 1 || first == lengths.end()) return text;
  ++world().traffic.collectives;
  std::string shared = text;
  shared.resize(static_cast<std::size_t>(*first));
  check(MPI_Bcast(shared.data(), message_size(shared.size()), MPI_CHAR,
                  static_cast<int>(first - lengths.begin()), MPI_COMM_WORLD));
  return shared;
}

struct Messages::Requests {
  std::vector<MPI_Request> pending;
};

Messages::Messages() : requests_(std::make_unique<Requests>()) {}
Messages::~Messages() = default;

void Messages::send(int to, std::span<const std::byte> bytes) {
  if (to != rank()) {
    world().traffic.bytes += static_cast<std::int64_t>(bytes.size());
    ++world().traffic.messages;
  }
  check(MPI_Isend(bytes.data(), message_size(bytes.size()), MPI_BYTE, to, 0, MPI_COMM_WORLD,
                  &requests_->pending.emplace_back()));
}

void Messages::receive(int from, std::span<std::byte> bytes) {
  check(MPI_Irecv(bytes.data(), message_size(bytes.size()), MPI_BYTE, from, 0, MPI_COMM_WORLD,
                  &requests_->pending.emplace_back()));
}

void Messages::wait() {
  auto& pending = requests_->pending;
  if (pending.empty()) return;
  check(MPI_Waitall(message_size(pending.size()), pending.data(), MPI_STATUSES_IGNORE));
  pending.clear();
}

}  // namespace slabflow::ranks
