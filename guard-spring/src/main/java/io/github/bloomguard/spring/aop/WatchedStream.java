package io.github.bloomguard.spring.aop;

import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** The rows of a stream, which tell whether there are any when their reader first asks for one. */
final class WatchedStream<T> extends Spliterators.AbstractSpliterator<T> {
    private final Stream<T> stream;
    private final Consumer<Boolean> whetherEmpty;
    private @Nullable Spliterator<T> rows;

    private WatchedStream(Stream<T> stream, Consumer<Boolean> whetherEmpty) {
        super(Long.MAX_VALUE, ORDERED);
        this.stream = stream;
        this.whetherEmpty = whetherEmpty;
    }

    static <T> Stream<T> of(Stream<T> stream, Consumer<Boolean> whetherEmpty) {
        return StreamSupport.stream(new WatchedStream<>(stream, whetherEmpty), stream.isParallel())
                .onClose(stream::close);
    }

    @Override
    public boolean tryAdvance(Consumer<? super T> reader) {
        if (rows != null) {
            return rows.tryAdvance(reader);
        }
        rows = stream.spliterator();
        boolean any = rows.tryAdvance(reader);
        whetherEmpty.accept(!any);
        return any;
    }
}
