#include "study/search/layout_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "core/format.hpp"
#include "study/search/estimators.hpp"

namespace fabricsim {
namespace {

enum SearchStep : std::size_t { add_bubble, list_layouts, check_layout, follow_passes, run_layout, search_steps };

struct Prospect {
  Pace bound;
  Candidate candidate;  ///< before `check_layout`, only its split counts

  friend bool operator>(const Prospect& a, const Prospect& b) {
    return a.bound != b.bound ? a.bound > b.bound : a.candidate > b.candidate;
  }
};

/// What one step made of one prospect.
struct Yield {
  std::vector<Prospect> next;
  std::optional<JobResult> job;
  std::optional<NearMiss> near_miss;
  std::optional<LimitError> past_limit;
  Count checked = 0;
};

void keep_nearer(std::optional<NearMiss>& nearest, std::optional<NearMiss> miss) {
  if (miss && (!nearest || miss->excess < nearest->excess)) {
    nearest = std::move(miss);
  }
}

struct Finalist {
  Candidate candidate;
  JobResult job;

  auto rank() const { return std::tuple(pace_of(job), job.gpus, candidate); }
};

class LayoutSearch {
 public:
  LayoutSearch(const Fabric& fabric, const LayoutSpace& space, const QuickBound& quick, const SearchGoal& goal,
               const Workers& workers)
      : fabric_(fabric),
        space_(space),
        quick_(quick),
        goal_(goal),
        workers_(workers),
        estimators_(fabric, space.model(), workers.threads(), goal.in_lockstep || fabric.cluster().site_count() > 1),
        working_gpus_(std::ssize(working_ranks(fabric))) {}

  SearchResult run(std::span<const Split> splits) {
    for (const Split& split : splits) {
      if (split.gpus() <= working_gpus_) {
        ++result_.counts.splits;
        push(add_bubble, {quick_.without_bubble(split), {split}});
      }
    }
    while (const std::optional<std::size_t> step = most_promising_step()) {
      if (result_.counts.simulated >= goal_.most_simulated) {
        break;
      }
      take(*step);
    }
    for (Finalist& finalist : finalists_) {
      result_.fastest.push_back(std::move(finalist.job));
    }
    return std::move(result_);
  }

 private:
  Pace limit() const {
    constexpr Count long_simulations = 500'000;  // tasks
    if (finalists_.size() < goal_.top) {
      return goal_.slowest;
    }
    return pace_of(finalists_.back().job) / (1 + (simulated_tasks_ > long_simulations ? goal_.slack : 0));
  }

  bool can_place(const Prospect& prospect) const {
    const auto is_beaten_by = [&](const Finalist& finalist) {
      return finalist.candidate.split == prospect.candidate.split && pace_of(finalist.job) < prospect.bound;
    };
    return prospect.bound <= limit() && prospect.bound < no_pace_limit &&
           !(goal_.one_for_each_split && std::any_of(finalists_.begin(), finalists_.end(), is_beaten_by));
  }

  void push(std::size_t step, const Prospect& prospect) {
    if (can_place(prospect)) {
      queues_[step].push_back(prospect);
      std::push_heap(queues_[step].begin(), queues_[step].end(), std::greater<>());
    }
  }

  std::optional<std::size_t> most_promising_step() const {
    std::optional<std::size_t> best;
    for (std::size_t step = 0; step < search_steps; ++step) {
      if (!queues_[step].empty() && queues_[step].front().bound <= (best ? queues_[*best].front().bound : limit())) {
        best = step;
      }
    }
    return best;
  }

  /// A wave's size never depends on the threads, so neither does the work that is done.
  std::vector<Prospect> next_wave(std::size_t step) {
    const std::array<Count, search_steps> sizes{
        1024, 32, 64, 8, std::clamp<Count>(result_.counts.simulated / 4, goal_.top > 1 ? 2 : 1, 64)};
    std::vector<Prospect>& queue = queues_[step];
    std::vector<Prospect> wave;
    // Threads should be kept busy, but not by simulating what is clearly behind the rest.
    constexpr double clearly_behind = 1.01;
    const Pace most = step == run_layout ? std::min(limit(), clearly_behind * queue.front().bound) : limit();
    while (!queue.empty() && std::ssize(wave) < sizes[step] && queue.front().bound <= most) {
      std::pop_heap(queue.begin(), queue.end(), std::greater<>());
      if (can_place(queue.back())) {
        wave.push_back(queue.back());
      }
      queue.pop_back();
    }
    return wave;
  }

  void take(std::size_t step) {
    const std::vector<Prospect> wave = next_wave(step);
    std::vector<Yield> yields(wave.size());
    workers_.for_each(wave.size(), [&](std::size_t index, int thread) {
      yields[index] = advance(step, wave[index].candidate, thread);
    });
    for (std::size_t index = 0; index < wave.size(); ++index) {
      Yield& yield = yields[index];
      for (const Prospect& prospect : yield.next) {
        push(step + 1, prospect);
      }
      if (yield.job) {
        simulated_tasks_ += yield.job->graph_tasks.end;
        place({wave[index].candidate, std::move(*yield.job)});
      }
      keep_nearer(result_.near_miss, std::move(yield.near_miss));
      result_.counts.bounded += yield.checked;
      if (yield.past_limit && result_.past_limit.layouts++ == 0) {
        result_.past_limit.first = std::move(yield.past_limit);
      }
    }
    if (step == run_layout) {
      result_.counts.simulated += std::ssize(wave);
      report_progress();
    }
  }

  Yield advance(std::size_t step, const Candidate& candidate, int thread) {
    switch (step) {
      case add_bubble:
        return {{{quick_.of(candidate.split), candidate}}};
      case list_layouts:
        return layouts_of(candidate.split, thread);
      case check_layout:
        return checked(candidate, thread);
      case follow_passes:
        return {{bounded(candidate, space_.training(candidate), Paths::all, thread)}};
      default:
        return simulated(candidate);
    }
  }

  Prospect bounded(const Candidate& candidate, const Training& training, Paths paths, int thread) {
    const Seconds step = space_.correction() * estimators_.of(thread).lower_bound(training, paths);
    return {step / static_cast<double>(candidate.global_batch), candidate};
  }

  Yield simulated(const Candidate& candidate) {
    Pace slowest = limit();
    for (const Finalist& finalist : finalists_) {
      if (goal_.one_for_each_split && finalist.candidate.split == candidate.split) {
        slowest = std::min(slowest, pace_of(finalist.job));
      }
    }
    try {
      return {.job = simulate_within(fabric_, space_.workload(space_.training(candidate)),
                                     slowest * static_cast<double>(candidate.global_batch),
                                     workers_.progress().unheard())};
    } catch (const LimitError& error) {
      return {.past_limit = error};
    }
  }

  /// Nothing if the layout fits.
  std::optional<NearMiss> miss_of(const Training& training, int thread) {
    std::optional<NearMiss> miss;
    for (const StageMemory& stage : estimators_.of(thread).memory(training)) {
      const Bytes excess = stage.excess();
      if (excess > (miss ? miss->excess : Bytes())) {
        const bool on_host = stage.gpu_excess() <= Bytes(0);
        miss =
            NearMiss{.excess = excess, .capacity = on_host ? stage.host - excess : stage.capacity, .on_host = on_host};
      }
    }
    if (miss) {
      miss->training = training;
    }
    return miss;
  }

  /// Memory grows with the micro-batch, and a schedule's last variant needs least.
  Yield layouts_of(const Split& split, int thread) {
    constexpr double doubt = 0.05;   // of the capacity: a variant that saves nothing may cost a small buffer
    std::map<int, Count> too_large;  // micro-batches, by virtual stages
    Yield yield;
    const std::vector<Candidate> schedules = space_.schedules(split);
    const std::vector<Pace> bounds = quick_.of(schedules);
    for (const Candidate& schedule : schedules) {
      const Pace bound = bounds[&schedule - schedules.data()];
      const auto known = too_large.find(schedule.virtual_stages);
      if (!can_place({bound, schedule}) || (known != too_large.end() && schedule.micro_batch > known->second)) {
        continue;
      }
      const std::vector<Candidate> variants = space_.variants(schedule);
      const Training leanest = space_.training(variants.back());
      if (!estimators_.of(thread).can_place(leanest)) {
        continue;
      }
      if (std::optional<NearMiss> miss = miss_of(leanest, thread); miss && miss->excess > doubt * miss->capacity) {
        too_large.emplace(schedule.virtual_stages, schedule.micro_batch);
        keep_nearer(yield.near_miss, std::move(miss));
        continue;
      }
      for (const Candidate& variant : variants) {
        if (variant.recompute == schedule.recompute) {
          yield.next.push_back({bound, variant});
        }
      }
    }
    return yield;
  }

  /// With each recomputation. That only adds work to a layout that fits with less, unless it leaves less to offload.
  Yield checked(Candidate candidate, int thread) {
    const bool only_adds = goal_.one_for_each_split && space_.job().training.offload != Offload::activations;
    Yield yield;
    for (const Recomputation& recompute : space_.recomputes()) {
      const auto is_less = [&](const Prospect& one) { return one.candidate.recompute.is_within(recompute); };
      if (only_adds && std::ranges::any_of(yield.next, is_less)) {
        continue;
      }
      candidate.recompute = recompute;
      const Training training = space_.training(candidate);
      if (!estimators_.of(thread).can_place(training)) {
        continue;
      }
      ++yield.checked;
      if (std::optional<NearMiss> miss = miss_of(training, thread)) {
        keep_nearer(yield.near_miss, std::move(miss));
      } else {
        yield.next.push_back(bounded(candidate, training, Paths::one_for_each_stage, thread));
      }
    }
    return yield;
  }

  void place(Finalist finalist) {
    if (pace_of(finalist.job) > goal_.slowest) {
      return;
    }
    const auto later = [&](const Finalist& other) { return finalist.rank() < other.rank(); };
    const auto rival = std::find_if(finalists_.begin(), finalists_.end(), [&](const Finalist& other) {
      return goal_.one_for_each_split && other.candidate.split == finalist.candidate.split;
    });
    if (rival != finalists_.end()) {
      if (!later(*rival)) {
        return;
      }
      finalists_.erase(rival);
    }
    const auto position = std::find_if(finalists_.begin(), finalists_.end(), later);
    finalists_.insert(position, std::move(finalist));
    finalists_.resize(std::min(finalists_.size(), goal_.top));
  }

  void report_progress() const {
    if (limit() < no_pace_limit) {
      const std::vector<Prospect>& queue = queues_[run_layout];
      const auto left = std::count_if(queue.begin(), queue.end(), [&](const Prospect& one) { return can_place(one); });
      workers_.report(static_cast<double>(result_.counts.simulated) /
                      static_cast<double>(result_.counts.simulated + left + 1));
    }
  }

  const Fabric& fabric_;
  const LayoutSpace& space_;
  const QuickBound& quick_;
  const SearchGoal& goal_;
  const Workers& workers_;
  Estimators estimators_;
  Count working_gpus_;
  Count simulated_tasks_ = 0;
  std::array<std::vector<Prospect>, search_steps> queues_;
  std::vector<Finalist> finalists_;
  SearchResult result_;
};

}  // namespace

void PastLimit::add_caution_to(JobResult& job) const {
  if (first) {
    job.training.value().cautions.push_back(fmt::format("{} that might be faster could not be simulated: {}.",
                                                        counted(layouts, "layout"), first->problem()));
  }
}

Pace pace_of(const JobResult& job) { return job.step_time / static_cast<double>(job.training.value().samples); }

bool fits_in_memory(const JobResult& job) { return fullest_stage(job.training.value()).fits(); }

SearchResult search_layouts(const Fabric& fabric, const LayoutSpace& space, const QuickBound& quick,
                            std::span<const Split> splits, const SearchGoal& goal, const Workers& workers) {
  SearchResult result = LayoutSearch(fabric, space, quick, goal, workers).run(splits);
  if (!result.fastest.empty()) {
    result.near_miss.reset();
    for (JobResult& job : result.fastest) {
      result.past_limit.add_caution_to(job);
    }
  } else if (result.near_miss) {
    result.near_miss->layout = describe(layout_of(space.model(), result.near_miss->training, fabric.rank_count()));
  }
  return result;
}

}  // namespace fabricsim
