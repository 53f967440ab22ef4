package io.github.bloomguard.benchmarks;

import io.github.bloomguard.benchmarks.filters.Billion;
import io.github.bloomguard.benchmarks.filters.FilterSpeed;
import io.github.bloomguard.benchmarks.load.Load;
import io.github.bloomguard.benchmarks.plugin.PluginCost;
import io.github.bloomguard.benchmarks.postgres.SnapshotStart;
import io.github.bloomguard.benchmarks.postgres.StatementRate;
import io.github.bloomguard.benchmarks.postgres.WarmUpSpeed;
import io.github.bloomguard.benchmarks.postgres.WriterCost;
import io.github.bloomguard.benchmarks.proxy.ProxySpeed;
import io.github.bloomguard.benchmarks.redis.RedisRun;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Runs the benchmarks that are named on the command line. */
public final class Main {
    private static final String PLUGIN = "plugin";
    private static final Map<String, Run> RUNS = new TreeMap<>(Map.of(
            "filters",
            FilterSpeed::run,
            "billion",
            Billion::run,
            "redis",
            RedisRun::run,
            "load",
            Load::defences,
            "load-10m",
            Load::growth,
            "statements",
            StatementRate::run,
            "snapshot",
            SnapshotStart::run,
            "proxy",
            ProxySpeed::run,
            "writers",
            WriterCost::run,
            "warm-up",
            WarmUpSpeed::run));

    private Main() {}

    private interface Run {
        void run() throws Exception;
    }

    public static void main(String[] arguments) throws Exception {
        List<String> all = List.of(arguments);
        int plugin = all.indexOf(PLUGIN);
        List<String> names = plugin < 0 ? all : all.subList(0, plugin);
        List<String> cases = plugin < 0 ? List.of() : all.subList(plugin + 1, all.size());
        if (all.isEmpty()
                || !RUNS.keySet().containsAll(names)
                || !PluginCost.cases().containsAll(cases)) {
            System.err.println("Name one or more of: " + String.join(" ", RUNS.keySet()) + " " + PLUGIN);
            System.err.println(PLUGIN + " comes last, and may be followed by some of its cases: "
                    + String.join(" ", PluginCost.cases()));
            System.exit(2);
        }
        for (String name : names) {
            System.out.println("== " + name);
            RUNS.getOrDefault(name, () -> {}).run();
        }
        if (plugin >= 0) {
            System.out.println("== " + PLUGIN);
            PluginCost.run(cases.isEmpty() ? PluginCost.cases() : cases);
        }
    }
}
