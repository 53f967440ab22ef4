package io.github.bloomguard.benchmarks.plugin;

import io.github.bloomguard.GuardStatus;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.benchmarks.measure.Duel;
import io.github.bloomguard.benchmarks.plugin.Application.Kind;
import java.sql.SQLException;
import java.util.Locale;
import java.util.function.ToLongFunction;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The calls that are timed. {@code JPA} cases go through a transactional service to PostgreSQL, with the repository
 * annotated or the guard {@code DECLARED} by properties. The others are plain JDBC, on the database that they name.
 */
enum Case {
    JPA_ABSENT(Target.FIVE_TIMES, true),
    JPA_ABSENT_DECLARED(Target.FIVE_TIMES, true),
    JPA_PRESENT(Target.THREE_PERCENT, true),
    JPA_PRESENT_DECLARED(Target.THREE_PERCENT, true),
    JPA_UNRELATED(Target.THREE_PERCENT, false),
    JPA_UNRELATED_ROWS(Target.THREE_PERCENT, false),
    JPA_UNRELATED_BATCH(Target.THREE_PERCENT, false),
    /** Neither side is guarded, so its distance from 1 is the method's own error. */
    JPA_CONTROL(Target.EVEN, false),
    POSTGRES_ABSENT(Target.FASTER, true),
    H2_ABSENT(Target.FASTER, true),
    H2_PRESENT(Target.MICROSECOND, true),
    H2_UNRELATED(Target.MICROSECOND, false);

    static final int BATCH = 1_000;

    final Target target;

    /** Whether the size of the guarded table can matter. */
    final boolean sized;

    Case(Target target, boolean sized) {
        this.target = target;
        this.sized = sized;
    }

    private interface Call<T> {
        int make(T subject, int serial) throws SQLException;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    Duel prepare(Stage stage) throws SQLException, InterruptedException {
        Tables tables = stage.tables;
        Call<ShopService> absent = (service, n) -> service.findProduct(tables.absentSku(n));
        Call<ShopService> present = (service, n) -> service.findProduct(tables.presentSku(n));
        Call<ShopService> note = (service, n) -> service.findNote(Tables.noteId(n));
        ToLongFunction<GuardStatus> passed = status -> status.lookups().getOrDefault(Verdict.MAYBE_PRESENT, 0L);
        Call<DataSource> plainAbsent = (source, n) -> PlainJdbc.findProduct(source, tables.absentSku(n));
        return switch (this) {
            case JPA_ABSENT -> jpa(stage, Kind.ANNOTATED, absent, 0, GuardStatus::endedBeforeCache);
            case JPA_ABSENT_DECLARED -> jpa(stage, Kind.DECLARED, absent, 0, GuardStatus::endedAtStatement);
            case JPA_PRESENT -> jpa(stage, Kind.ANNOTATED, present, 1, passed);
            case JPA_PRESENT_DECLARED -> jpa(stage, Kind.DECLARED, present, 1, passed);
            case JPA_UNRELATED -> jpa(stage, Kind.ANNOTATED, note, 1, null);
            case JPA_UNRELATED_ROWS ->
                jpa(stage, Kind.ANNOTATED, (service, n) -> service.listNotes(Tables.NOTES), Tables.NOTES, null);
            case JPA_UNRELATED_BATCH ->
                jpa(stage, Kind.ANNOTATED, (service, n) -> service.addNotes(BATCH), BATCH, null);
            case JPA_CONTROL -> jpa(stage, Kind.TWIN, note, 1, null);
            case POSTGRES_ABSENT -> plain(stage.postgres(), plainAbsent, 0, Verdict.ABSENT);
            case H2_ABSENT -> plain(stage.h2(), plainAbsent, 0, Verdict.ABSENT);
            case H2_PRESENT ->
                plain(
                        stage.h2(),
                        (source, n) -> PlainJdbc.findProduct(source, tables.presentSku(n)),
                        1,
                        Verdict.MAYBE_PRESENT);
            case H2_UNRELATED ->
                plain(stage.h2(), (source, n) -> PlainJdbc.findNote(source, Tables.noteId(n)), 1, null);
        };
    }

    private static Duel jpa(
            Stage stage, Kind kind, Call<ShopService> call, int rows, @Nullable ToLongFunction<GuardStatus> witness)
            throws SQLException {
        Application unguarded = stage.application(Kind.UNGUARDED);
        Application guarded = stage.application(kind);
        return new Duel(
                n -> call.make(unguarded.service, n),
                n -> call.make(guarded.service, n),
                rows,
                witness == null ? null : () -> witness.applyAsLong(guarded.status()));
    }

    private static Duel plain(PlainJdbc jdbc, Call<DataSource> call, int rows, @Nullable Verdict verdict) {
        return new Duel(
                n -> call.make(jdbc.bare, n),
                n -> call.make(jdbc.guarded, n),
                rows,
                verdict == null ? null : () -> jdbc.count(verdict));
    }
}
