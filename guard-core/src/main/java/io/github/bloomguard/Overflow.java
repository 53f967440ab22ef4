package io.github.bloomguard;

import io.github.bloomguard.filter.Filter;
import io.github.bloomguard.filter.FilterKind;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Carries a full filter through a burst of inserts until its successor is built. Each layer is twice as large as the one
 * before and has half its rate, so all of them together add less than the target rate again.
 */
final class Overflow {
    private record Layer(Filter filter, Allotment allotment) {}

    private final GuardSettings settings;
    private final List<Layer> layers = new CopyOnWriteArrayList<>();
    private long nextCapacity;
    private long room;
    private boolean exhausted;

    Overflow(GuardSettings settings, long fullCapacity) {
        this.settings = settings.withFilter(FilterKind.BLOOM);
        this.nextCapacity = fullCapacity;
    }

    /** Takes the key, unless there is no memory for it. */
    synchronized boolean add(Object key) {
        if (room == 0 && !grow()) {
            return false;
        }
        room--;
        Keys.add(layers.get(layers.size() - 1).filter, key);
        return true;
    }

    boolean mightContain(Object key) {
        for (Layer layer : layers) {
            if (Keys.mightContain(layer.filter, key)) {
                return true;
            }
        }
        return false;
    }

    double estimatedFalsePositiveRate() {
        return layers.stream()
                .mapToDouble(layer -> layer.filter.estimatedFalsePositiveRate())
                .sum();
    }

    long bytes() {
        return layers.stream().mapToLong(layer -> layer.filter.bytes()).sum();
    }

    synchronized void giveBack() {
        exhausted = true;
        layers.forEach(layer -> layer.allotment.giveBack());
    }

    private boolean grow() {
        if (exhausted) {
            return false;
        }
        double rate = Math.max(1e-9, Math.scalb(settings.falsePositiveRate(), -layers.size() - 1));
        Allotment allotment = new Allotment(settings.withFalsePositiveRate(rate), nextCapacity, 0);
        Filter filter = allotment.isShort() ? null : allotment.createFilter();
        if (filter == null) {
            allotment.giveBack();
            exhausted = true;
            return false;
        }
        layers.add(new Layer(filter, allotment));
        room = nextCapacity;
        nextCapacity *= 2;
        return true;
    }
}
