package io.github.bloomguard.filter;

import io.github.bloomguard.internal.bits.BloomLayout;
import io.github.bloomguard.internal.bits.FilterLimits;
import io.github.bloomguard.internal.bits.KeyHasher;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;

/** A Bloom filter that adds a layer whenever its newest one is full. */
final class ScalableFilter extends HashedFilter {

    /*
     * After Almeida, Baquero, Preguica and Hutchison. Each layer takes twice the keys of the one before at four fifths of
     * its rate. The first has a fifth of the target, so the rates of any number of layers add up to less than the target.
     *
     * An add claims a place in a layer before it sets bits there, so racing adds cannot overfill one.
     */

    private static final double TIGHTENING = 0.8;

    /** Smaller layers would only slow lookups, and larger ones might not fit an array. */
    private static final long MIN_LAYER_KEYS = 256;

    private static final long MAX_LAYER_KEYS = 1L << 30;

    /** These would take terabytes. */
    private static final int MAX_LAYERS = 1_000;

    private record Layer(BloomFilter filter, long capacity, AtomicLong claims) {
        long keys() {
            return Math.min(capacity, claims.get());
        }
    }

    private final long initialCapacity;
    private final double rate;
    private final Object growth = new Object();

    /** Oldest first. The array is replaced, never changed. */
    private volatile Layer[] layers;

    ScalableFilter(long initialCapacity, double rate, KeyHasher hasher) {
        this(initialCapacity, rate, new Layer[0], hasher);
        FilterLimits.check(initialCapacity, rate);
        grow(0);
    }

    private ScalableFilter(long initialCapacity, double rate, Layer[] layers, KeyHasher hasher) {
        super(hasher);
        this.initialCapacity = initialCapacity;
        this.rate = rate;
        this.layers = layers;
    }

    static long bytes(long initialCapacity, double rate, long keys) {
        FilterLimits.check(initialCapacity, rate);
        FilterLimits.check(keys, rate);
        long bytes = 0;
        long room = 0;
        for (int layer = 0; layer == 0 || room < keys; layer++) {
            if (layer == MAX_LAYERS) {
                throw new IllegalArgumentException("A scalable filter cannot hold " + keys + " keys");
            }
            room += capacityOf(layer, initialCapacity);
            bytes += (long) layoutOf(layer, initialCapacity, rate).words() * Long.BYTES;
        }
        return bytes;
    }

    private static long capacityOf(int layer, long initialCapacity) {
        double first = (double) Math.max(MIN_LAYER_KEYS, initialCapacity);
        return Math.min(MAX_LAYER_KEYS, (long) Math.scalb(first, layer));
    }

    private static BloomLayout layoutOf(int layer, long initialCapacity, double rate) {
        return BloomLayout.atAnyRate(
                capacityOf(layer, initialCapacity), rate * (1 - TIGHTENING) * Math.pow(TIGHTENING, layer));
    }

    @Override
    boolean put(long hash) {
        if (test(hash)) {
            return false;
        }
        while (true) {
            Layer[] seen = layers;
            Layer newest = seen[seen.length - 1];
            if (newest.claims.getAndIncrement() < newest.capacity) {
                return newest.filter.put(hash);
            }
            grow(seen.length);
        }
    }

    /** Adds a layer, unless another thread has since there were this many. */
    private void grow(int count) {
        synchronized (growth) {
            if (layers.length == count) {
                Layer[] grown = Arrays.copyOf(layers, count + 1);
                BloomFilter filter = new BloomFilter(layoutOf(count, initialCapacity, rate), hasher);
                grown[count] = new Layer(filter, capacityOf(count, initialCapacity), new AtomicLong());
                layers = grown;
            }
        }
    }

    /** Newest first, since the large layers have most of the keys. */
    @Override
    boolean test(long hash) {
        Layer[] seen = layers;
        for (int layer = seen.length - 1; layer >= 0; layer--) {
            if (seen[layer].filter.test(hash)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public long estimatedKeys() {
        return Arrays.stream(layers).mapToLong(Layer::keys).sum();
    }

    @Override
    public double estimatedFalsePositiveRate() {
        double passes = 0;
        for (Layer layer : layers) {
            passes += (1 - passes) * layer.filter.estimatedFalsePositiveRate();
        }
        return passes;
    }

    @Override
    public long bytes() {
        return Arrays.stream(layers).mapToLong(layer -> layer.filter.bytes()).sum();
    }

    @Override
    HashedFilter atPresentSize() {
        return new ScalableFilter(initialCapacity, rate, layers, hasher);
    }

    /**
     * In a file: long initial capacity | double rate | int layers | for each: long bytes, the Bloom filter, long keys. The
     * keys are counted after the bits are written, so that a layer in use is never stored as emptier than it is.
     */
    @Override
    void writeTo(DataOutput out) throws IOException {
        Layer[] seen = layers;
        out.writeLong(initialCapacity);
        out.writeDouble(rate);
        out.writeInt(seen.length);
        for (Layer layer : seen) {
            out.writeLong(layer.filter.bytes());
            layer.filter.writeTo(out);
            out.writeLong(layer.keys());
        }
    }

    static ScalableFilter readFrom(DataInput in, long bytes, KeyHasher hasher) throws IOException {
        long initialCapacity = in.readLong();
        double rate = in.readDouble();
        int count = in.readInt();
        if (initialCapacity < 0 || !FilterLimits.isRate(rate) || count < 1 || count > MAX_LAYERS) {
            throw FilterLimits.damagedFile();
        }
        Layer[] layers = new Layer[count];
        long left = bytes;
        for (int layer = 0; layer < count; layer++) {
            long capacity = capacityOf(layer, initialCapacity);
            long layerBytes = in.readLong();
            // No layer has less than half a byte a key. One that claimed to would make its successor huge.
            if (layerBytes > left || layerBytes < capacity / 2) {
                throw FilterLimits.damagedFile();
            }
            left -= layerBytes;
            BloomFilter filter = BloomFilter.readFrom(in, layerBytes, hasher);
            long keys = in.readLong();
            if (keys < 0 || keys > capacity) {
                throw FilterLimits.damagedFile();
            }
            layers[layer] = new Layer(filter, capacity, new AtomicLong(keys));
        }
        if (left != 0) {
            throw FilterLimits.damagedFile();
        }
        return new ScalableFilter(initialCapacity, rate, layers, hasher);
    }
}
