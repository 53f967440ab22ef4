package io.github.bloomguard.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bloomguard.plugin.Shop.Invoice;
import io.github.bloomguard.spring.BloomGuarded;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.jpa.repository.QueryRewriter;
import org.springframework.data.repository.Repository;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Methods that do more than the statements of one watched call show. Each must keep its unguarded effect. */
class HiddenWorkTest {
    private static final ThreadLocal<String> USER = ThreadLocal.withInitial(() -> "alice");

    private final Database database = Database.h2();
    private final Shop shop =
            new Shop(database, List.of(Methods.class, Directory.class, Invoices.class, Sharding.class));
    private final Methods methods = shop.bean(Methods.class);
    private final TransactionTemplate caller = new TransactionTemplate(shop.bean(PlatformTransactionManager.class));

    @EnableCaching
    static class Directory {
        private final JdbcTemplate jdbc;

        Directory(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        @Cacheable("names")
        public boolean hasLoginOrMail(String name) {
            return jdbc.queryForObject("select count(*) from account where ? in (login, mail)", Long.class, name) > 0;
        }
    }

    static class Methods {
        private final JdbcTemplate jdbc;
        private final Directory directory;

        @PersistenceContext
        private EntityManager entities;

        Methods(JdbcTemplate jdbc, Directory directory) {
            this.jdbc = jdbc;
            this.directory = directory;
        }

        @Transactional
        @BloomGuarded(table = "invoice", column = "id")
        public boolean persistsIfMissing(long id) {
            if (entities.find(Invoice.class, id) != null) {
                return true;
            }
            Invoice invoice = new Invoice();
            invoice.id = id;
            entities.persist(invoice);
            return false;
        }

        @BloomGuarded(table = "account", column = "login")
        public boolean auditsAtCommit(String login) {
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void beforeCommit(boolean readOnly) {
                    jdbc.update("insert into former_account values (?)", login);
                }
            });
            return Logins.isIn(jdbc, login);
        }

        @Transactional
        @BloomGuarded(table = "account", column = "login", orThrow = NoSuchElementException.class)
        public void require(String login) {
            if (!Logins.isIn(jdbc, login)) {
                throw new NoSuchElementException("No such account");
            }
        }

        @BloomGuarded(table = "account", column = "login", orThrow = NoSuchElementException.class)
        public void namesItsCaller(String login) {
            if (!Logins.isIn(jdbc, login)) {
                throw new NoSuchElementException("No " + login + " for " + USER.get());
            }
        }

        @BloomGuarded(table = "account", column = "login")
        public boolean asksACachedBean(String name) {
            return directory.hasLoginOrMail(name);
        }

        @BloomGuarded(table = "account", column = "login")
        public boolean dropsLongKeys(String name) {
            return name.length() <= 20 && directory.hasLoginOrMail(name);
        }

        @BloomGuarded(table = "account", column = "login")
        public boolean fallsBackOnAnotherThread(String login) {
            String former = "select count(*) from former_account where login = ?";
            return Logins.isIn(jdbc, login)
                    || CompletableFuture.supplyAsync(() -> jdbc.queryForObject(former, Long.class, login) > 0)
                            .join();
        }
    }

    public static class Sharding implements QueryRewriter {
        @Override
        public String rewrite(String query, Sort sort) {
            return USER.get().equals("carol") ? query.replace("invoice", "invoice_02") : query;
        }
    }

    interface Invoices extends Repository<Invoice, Long> {
        @BloomGuarded(table = "invoice", column = "id")
        @Query(value = "select * from invoice where id = ?1", nativeQuery = true, queryRewriter = Sharding.class)
        Optional<Invoice> one(long id);
    }

    @AfterEach
    void close() {
        USER.remove();
        shop.close();
        database.close();
    }

    /** Makes calls with new numbers for long enough that their statements have been parsed, and returns how many. */
    private static long lull(LongConsumer call) {
        AtomicLong calls = new AtomicLong();
        Shop.soon().during(Duration.ofMillis(600)).untilAsserted(() -> call.accept(1_000 + calls.getAndIncrement()));
        return calls.get();
    }

    private long rows(String table) {
        return database.outside().queryForObject("select count(*) from " + table, Long.class);
    }

    @Test
    void anEntityThatIsFlushedAtTheCallersCommitIsWritten() {
        long calls = lull(id -> caller.execute(status -> methods.persistsIfMissing(id)));
        assertThat(rows("invoice")).isEqualTo(calls);
    }

    @Test
    void workLeftForTheCallersCommitIsDone() {
        long calls = lull(id -> caller.execute(status -> methods.auditsAtCommit("n" + id)));
        assertThat(rows("former_account where login like 'n%'")).isEqualTo(calls);
    }

    @Test
    void anExceptionMarksTheCallersTransactionForRollback() {
        List<Boolean> committed = new ArrayList<>();
        lull(id -> {
            try {
                caller.executeWithoutResult(status ->
                        assertThatThrownBy(() -> methods.require("n" + id)).hasMessage("No such account"));
                committed.add(true);
            } catch (UnexpectedRollbackException expected) {
                committed.add(false);
            }
        });
        assertThat(committed).containsOnly(false);
    }

    @Test
    void aMessageNeverNamesAnotherCaller() {
        lull(id -> assertThatThrownBy(() -> methods.namesItsCaller("n" + id)).hasMessage("No n" + id + " for alice"));
        USER.set("carol");
        assertThatThrownBy(() -> methods.namesItsCaller("n1")).hasMessage("No n1 for carol");
    }

    @Test
    void aRunThatHappensToSendNoSqlProvesNothing() {
        shop.bean(Directory.class).hasLoginOrMail("nobody@example.org");
        assertThat(methods.asksACachedBean("nobody@example.org")).isFalse();
        assertThat(methods.dropsLongKeys("nobody.at.all.by.any.means@example.org"))
                .isFalse();

        assertThat(methods.asksACachedBean("ann@example.org")).isTrue();
        assertThat(methods.dropsLongKeys("ann@example.org")).isTrue();
    }

    @Test
    void aFallbackOnAnotherThreadStillFindsItsRow() {
        lull(id -> assertThat(methods.fallsBackOnAnotherThread("nobody")).isFalse());
        assertThat(methods.fallsBackOnAnotherThread("bob")).isTrue();
    }

    @Test
    void aQueryRewriterMayPickAnotherTable() {
        lull(id -> assertThat(shop.bean(Invoices.class).one(id)).isEmpty());
        USER.set("carol");
        assertThat(shop.bean(Invoices.class).one(2)).isPresent();
    }
}
