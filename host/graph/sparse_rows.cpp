// Sending each arc straight to its row would miss the cache every time. So the arcs are first dealt
// into a few hundred bands of rows, and each band is then sorted within the cache.
#include "graph/sparse_rows.hpp"

#include <numeric>

#include <nebench/kit/large_vector.hpp>
#include <nebench/kit/parallel.hpp>

#include "base/sorting.hpp"
#include "base/unfilled.hpp"

namespace nebench::host {
namespace {

struct Arc {
  Node source;
  Node target;
};

template <class Entry>
class RowBuilder {
 public:
  /// `most_arcs` only guides how the work is cut.
  RowBuilder(Node row_count, std::uint64_t most_arcs, int threads)
      : row_count_(row_count),
        threads_(int(std::clamp<std::uint64_t>(most_arcs / arcs_per_thread, 1, threads))),
        band_bits_(std::bit_width(
            row_count / std::clamp<std::uint64_t>(most_arcs / arcs_per_band, 1, most_bands))) {}

  /// `list(piece, pieces, visit)` calls `visit(source, target, weight)` for each arc of that piece.
  SparseRows build(const auto& list) && {
    const std::vector<std::uint64_t> starts = deal_into_bands(list);
    kit::resize_large(rows_.offsets, std::size_t{row_count_} + 1, threads_);
    std::vector<std::uint64_t> ends(band_count());
    std::vector<Room> rooms(threads_);
    kit::parallel_for(band_count(), threads_, [&](std::size_t band, int thread) {
      ends[band] = sort_band(band, starts[band], starts[band + 1], rooms[thread]);
    });
    std::partial_sum(rows_.offsets.begin(), rows_.offsets.end(), rows_.offsets.begin());

    close_gaps(rows_.indices, starts, ends);
    if (weighted) {
      close_gaps(rows_.values, starts, ends);
    } else {
      rows_.values = std::move(sources_);
      rows_.values.resize(rows_.indices.size());
    }
    return std::move(rows_);
  }

 private:
  static constexpr bool weighted = std::is_same_v<Entry, Edge>;
  static constexpr std::uint64_t arcs_per_thread = 1 << 17;
  static constexpr std::uint64_t arcs_per_band = 1 << 13;
  static constexpr std::uint64_t most_bands = 1024;

  struct alignas(kit::cache_line_bytes) Room {
    UnfilledVector<Entry> entries;
    UnfilledVector<Entry> spare;
  };

  std::size_t band_count() const { return (std::size_t{row_count_} >> band_bits_) + 1; }

  /// Returns where each band starts. A band keeps the order of the listing.
  std::vector<std::uint64_t> deal_into_bands(const auto& list) {
    const std::size_t pieces = threads_;
    std::vector<std::vector<std::uint64_t>> cursors(pieces);
    kit::parallel_for(pieces, threads_, [&](std::size_t piece, int) {
      cursors[piece].resize(band_count());
      list(piece, pieces,
           [counts = cursors[piece].data(), bits = band_bits_](Node source, Node, float) {
             ++counts[source >> bits];
           });
    });
    std::vector<std::uint64_t> starts{0};
    for (std::uint64_t total = 0, band = 0; band < band_count(); ++band) {
      for (auto& cursor : cursors) total += std::exchange(cursor[band], total);
      starts.push_back(total);
    }
    kit::resize_large(sources_, starts.back(), threads_);
    kit::resize_large(rows_.indices, starts.back(), threads_);
    if (weighted) kit::resize_large(rows_.values, starts.back(), threads_);

    kit::parallel_for(pieces, threads_, [&](std::size_t piece, int) {
      list(piece, pieces,
           [next = cursors[piece].data(), bits = band_bits_, last = starts.back() - 1,
            sources = sources_.data(), targets = rows_.indices.data(),
            weights = rows_.values.data()](Node source, Node target, float weight) {
             const std::uint64_t at = next[source >> bits]++;
             const std::uint64_t ahead = std::min(at + kit::cache_line_bytes / sizeof(Node), last);
             const auto put = [&]<class T>(T* column, T value) {
               __builtin_prefetch(column + ahead, 1);
               column[at] = value;
             };
             put(sources, std::bit_cast<float>(source));
             put(targets, target);
             if (weighted) put(weights, weight);
           });
    });
    return starts;
  }

  /// Leaves the band's merged arcs from `start` on, and returns where they end. Sets the offset
  /// after each row to its length.
  std::uint64_t sort_band(std::size_t band, std::uint64_t start, std::uint64_t end, Room& room) {
    const auto first_row = static_cast<Node>(band << band_bits_);
    auto& [entries, spare] = room;
    entries.resize(end - start);
    Node* const targets = rows_.indices.data() + start;
    float* const values = (weighted ? rows_.values : sources_).data() + start;
    for (std::size_t at = 0; at < entries.size(); ++at) {
      entries[at] = {std::bit_cast<Node>(sources_[start + at]) - first_row, targets[at]};
      if constexpr (weighted) entries[at].weight = values[at];
    }
    radix_sort(entries, spare, std::bit_width(row_count_),
               [](const Entry& arc) { return arc.target; });
    const std::vector<std::size_t> row_ends = counting_sort(
        entries, spare, std::min<std::size_t>(std::size_t{1} << band_bits_, row_count_ - first_row),
        [](const Entry& arc) { return arc.source; });

    std::size_t kept = 0;
    for (std::size_t at = 0, row = first_row; const std::size_t row_end : row_ends) {
      const std::size_t row_start = kept;
      for (Node last = no_node; at < row_end; ++at) {
        const bool is_new = std::exchange(last, entries[at].target) != entries[at].target;
        targets[kept] = last;
        kept += is_new;
        if constexpr (weighted)
          values[kept - 1] = entries[at].weight + (is_new ? 0 : values[kept - 1]);
      }
      rows_.offsets[++row] = kept - row_start;
    }
    if (!weighted) std::fill_n(values, entries.size(), 1.0F);
    return start + kept;
  }

  static void close_gaps(auto& column, std::span<const std::uint64_t> starts,
                         std::span<const std::uint64_t> ends) {
    std::uint64_t size = 0;
    for (std::size_t band = 0; band < ends.size(); ++band) {
      if (size < starts[band])
        std::copy(column.data() + starts[band], column.data() + ends[band], column.data() + size);
      size += ends[band] - starts[band];
    }
    column.resize(size);
  }

  Node row_count_;
  int threads_;
  int band_bits_;
  SparseRows rows_;
  /// The source of each arc, with its bits stored in a float. An unweighted graph can then reuse
  /// this memory for its weights of 1.
  std::vector<float> sources_;
};

SparseRows build_rows(Node row_count, std::uint64_t most_arcs, bool weighted, int threads,
                      const auto& list) {
  return weighted ? RowBuilder<Edge>(row_count, most_arcs, threads).build(list)
                  : RowBuilder<Arc>(row_count, most_arcs, threads).build(list);
}

}  // namespace

SparseRows rows_of_edges(Node node_count, std::span<const Edge> edges, GraphKind kind,
                         int threads) {
  const auto list = [edges, kind](std::size_t piece, std::size_t pieces, const auto visit) {
    for (const auto [source, target, weight] :
         edges.first(edges.size() * (piece + 1) / pieces).subspan(edges.size() * piece / pieces)) {
      if (source == target) continue;
      visit(source, target, weight);
      if (!kind.directed) visit(target, source, weight);
    }
  };
  return build_rows(node_count, edges.size() * (kind.directed ? 1 : 2), kind.weighted, threads,
                    list);
}

SparseRows transposed(const SparseRows& rows, bool weighted, int threads) {
  const auto list = [&](std::size_t piece, std::size_t pieces, const auto visit) {
    const auto first_row = [&](std::size_t of_piece) {
      return Node(std::ranges::lower_bound(rows.offsets, rows.indices.size() * of_piece / pieces) -
                  rows.offsets.begin());
    };
    for (Node row = first_row(piece), end = first_row(piece + 1); row < end; ++row) {
      for (auto at = rows.offsets[row], stop = rows.offsets[row + 1]; at < stop; ++at)
        visit(rows.indices[at], row, weighted ? rows.values[at] : 1);
    }
  };
  return build_rows(Node(rows.offsets.size() - 1), rows.indices.size(), weighted, threads, list);
}

}  // namespace nebench::host
