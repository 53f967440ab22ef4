package io.github.bloomguard.benchmarks.cost;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** The clients of one side, each of which gets a thread. */
record Load(Side side, List<Client> clients) {
    Load(Side side, int threads, Client client) {
        this(side, Collections.nCopies(threads, client));
    }

    static List<Load> floods(List<Side> sides, int threads) {
        return sides.stream()
                .map(side -> new Load(side, threads, Client.flooding(side::lookUp)))
                .toList();
    }

    Load with(Client another) {
        return new Load(
                side, Stream.concat(Stream.of(another), clients.stream()).toList());
    }
}
