#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

/// The one home of MPI. Without a launcher MPI is never started, there is one rank, and every
/// collective call returns its own input. Only the main thread may call these functions.
namespace slabflow::ranks {

/// Starts MPI if `mpirun` or `srun` started the program, and ends it.
class Session {
 public:
  Session();
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
};

int rank();
int count();
int rank_on_node();
int count_on_node();

/// Whether MPI accepts pointers into GPU memory.
bool takes_device_buffers();

/// Ends every rank at once. For failures that the other ranks cannot be told about in order.
[[noreturn]] void abort(int status);

/// Replace each value by its maximum or its sum over the ranks. Sums run in rank order.
void max(std::span<double> values);
void sum(std::span<double> values);

/// Every rank's values, joined in rank order, on every rank. The counts may differ.
std::vector<double> join(std::span<const double> values);

/// The text of the lowest rank whose text is not empty, on every rank.
std::string first_text(const std::string& text);

/// Point-to-point messages in flight. Those between one pair of ranks match in the order posted.
class Messages {
 public:
  Messages();
  ~Messages();
  Messages(const Messages&) = delete;
  Messages& operator=(const Messages&) = delete;

  void send(int to, std::span<const std::byte> bytes);
  void receive(int from, std::span<std::byte> bytes);
  void wait();

 private:
  struct Requests;
  std::unique_ptr<Requests> requests_;
};

/// What this rank has sent to others since the start.
struct Traffic {
  std::int64_t bytes = 0;
  std::int64_t messages = 0;
  std::int64_t collectives = 0;
};
Traffic traffic();

}  // namespace slabflow::ranks
