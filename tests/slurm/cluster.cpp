#include "slurm/cluster.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <random>
#include <thread>

#include <fmt/format.h>

namespace nebench::test {
namespace {

constexpr const char* daemon_path = "PATH=\"$PATH:/usr/sbin\"";

constexpr const char* configuration = R"(ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={1}
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket={0}munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation={0}state
SlurmdSpoolDir={0}%n
SlurmctldPidFile={0}controller.pid
SlurmdPidFile={0}%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
MpiDefault=none
MailProg=/bin/true
ReturnToService=2
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
NodeName=n1 NodeHostname=localhost NodeAddr=127.0.0.1 Port={2} CPUs=1 {4}
NodeName=n2 NodeHostname=localhost NodeAddr=127.0.0.1 Port={3} CPUs=1 {4}
PartitionName=main Nodes=n1,n2 Default=YES MaxTime=60
PartitionName=other Nodes=n1,n2 MaxTime=1-00:00:00
{5}
)";

/// Below the range from which the system numbers outgoing connections, so that they stay free.
std::array<int, 3> free_ports() {
  std::array<int, 3> ports{};
  int next = 20'000 + int(std::random_device()() % 10'000);
  for (int& port : ports) {
    while (port == 0) {
      const host::Descriptor probe(socket(AF_INET, SOCK_STREAM, 0));
      const sockaddr_in address{AF_INET, htons(++next), {htonl(INADDR_LOOPBACK)}};
      if (bind(probe.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0)
        port = next;
    }
  }
  return ports;
}

}  // namespace

std::string TestCluster::why_unavailable() {
  if (geteuid() != 0) return "Slurm's daemons need root";
  for (const char* program : {"munged", "slurmctld", "slurmd", "sbatch"}) {
    if (shell(Folder(), fmt::format("{}; command -v {}", daemon_path, program)).status != 0)
      return fmt::format("{} is not installed", program);
  }
  return "";
}

TestCluster::TestCluster(const std::string& settings, const std::string& node_settings) {
  const std::string home = folder_ / "";
  const auto [controller, first, second] = free_ports();
  folder_.write("slurm.conf", fmt::format(fmt::runtime(configuration), home, controller, first,
                                          second, node_settings, settings));
  shell(folder_, "chmod 755 .; mkdir state n1 n2; umask 77; head -c 1024 /dev/urandom >munge.key");
  const auto start = [&](const std::string& command) -> Background& {
    return daemons_.emplace_front(folder_,
                                  fmt::format("{} {} {}", variables(), daemon_path, command));
  };
  start(fmt::format("munged -f -F --socket={0}munge.socket --key-file={0}munge.key "
                    "--pid-file={0}munge.pid --log-file={0}munge.log --seed-file={0}munge.seed",
                    home))
      .run_until([&] { return fs::exists(folder_ / "munge.socket"); });
  start("slurmctld -D").run_until([&] {
    return ask("scontrol ping").find("UP") != std::string::npos;
  });
  for (const std::string node : {"n1", "n2"}) {
    start("slurmd -D -N " + node).run_until([&] {
      return ask("sinfo -h -p main -o %T -n " + node) == "idle\n";
    });
  }
}

TestCluster::~TestCluster() {
  // Jobs are no children of the daemons, so they have to end first.
  ask("scancel --partition=main; scancel --partition=other");
  for (const host::Stopwatch waited; !idle() && waited.seconds() < 60;)
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
}

std::string TestCluster::variables() const {
  return fmt::format("SLURM_CONF='{}'", (folder_ / "slurm.conf").string());
}

std::string TestCluster::ask(const std::string& command) const {
  return shell(folder_, fmt::format("export {}; {}", variables(), command)).out;
}

}  // namespace nebench::test
