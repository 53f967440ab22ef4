package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.zaxxer.hikari.HikariDataSource;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.servers.PostgresServer;
import io.github.bloomguard.spring.Twins.End;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import javax.sql.DataSource;
import org.apache.ibatis.annotations.Delete;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.MapKey;
import org.apache.ibatis.annotations.Mapper;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.ResultType;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.cursor.Cursor;
import org.apache.ibatis.executor.statement.StatementHandler;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.plugin.Intercepts;
import org.apache.ibatis.plugin.Invocation;
import org.apache.ibatis.plugin.Signature;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.ResultHandler;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.type.EnumOrdinalTypeHandler;
import org.apache.ibatis.type.JdbcType;
import org.apache.ibatis.type.StringTypeHandler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.mybatis.spring.SqlSessionFactoryBean;
import org.mybatis.spring.annotation.MapperScan;
import org.mybatis.spring.mapper.MapperFactoryBean;
import org.mybatis.spring.transaction.SpringManagedTransactionFactory;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.io.ClassPathResource;
import org.springframework.dao.support.DataAccessUtils;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.transaction.support.TransactionTemplate;

class MyBatisTest {

    private static final String ID = "select id from item where code = #{code}";
    private static final String ROW = "select * from item where code = #{code}";
    private static final String COUNT = "select count(*) from item where code = #{code}";

    @Retention(RetentionPolicy.RUNTIME)
    @BloomGuarded(table = "item", column = "code")
    @interface ByCode {}

    interface Results {
        @ByCode
        @Select(ID)
        Long one(String code);

        @ByCode
        @Select(ID)
        long primitive(String code);

        @ByCode
        @Select(ID)
        Optional<Long> optional(String code);

        @ByCode
        @Select(ID)
        List<Long> list(String code);

        @ByCode
        @Select(ID)
        Set<Long> set(String code);

        @ByCode
        @Select(ID)
        long[] array(String code);

        @ByCode
        @Select(ROW)
        Map<String, Object> row(String code);

        @ByCode
        @Select(ROW)
        @MapKey("ID")
        Map<Long, Map<String, Object>> byId(String code);

        @ByCode
        @Select(COUNT)
        int count(String code);

        @ByCode
        @Select(COUNT)
        boolean counted(String code);

        @ByCode
        @Select("select exists(select 1 from item where code = #{code})")
        boolean exists(String code);

        @BloomGuarded(table = "item", column = "code", key = "#code")
        @Select("select true from item where code = #{code}")
        Boolean flag(@Param("code") String wanted);

        @ByCode
        @Select(ID)
        @ResultType(Long.class)
        void each(@Param("code") String code, ResultHandler<Long> handler);

        @ByCode
        default Optional<Long> wrapped(String code) {
            return Optional.ofNullable(one(code));
        }
    }

    @Test
    void answersAsMyBatisDoesWithoutAskingTheDatabase() {
        try (var mapper = twins(Results.class, settings -> {})) {
            List<Function<String, Function<Results, Object>>> calls = List.of(
                    code -> m -> m.one(code),
                    code -> m -> m.optional(code),
                    code -> m -> m.list(code),
                    code -> m -> m.set(code),
                    code -> m -> m.array(code),
                    code -> m -> m.row(code),
                    code -> m -> m.byId(code),
                    code -> m -> m.count(code),
                    code -> m -> m.counted(code),
                    code -> m -> m.exists(code),
                    code -> m -> m.flag(code),
                    code -> m -> m.wrapped(code));
            for (var call : calls) {
                mapper.stops(call.apply("no"));
                mapper.letsThrough(call.apply("here"));
            }
            // The first throws when there is no row, and the second has a callback.
            calls = List.of(code -> m -> m.primitive(code), code -> m -> {
                List<Long> seen = new ArrayList<>();
                m.each(code, row -> seen.add(row.getResultObject()));
                return seen;
            });
            for (var call : calls) {
                mapper.stopsAtStatement(call.apply("no"));
                mapper.letsThrough(call.apply("here"));
            }
        }
    }

    @MapperScan(basePackageClasses = XmlItems.class, annotationClass = Mapper.class)
    static class Scanning {
        @Bean
        SqlSessionFactory sessions(DataSource dataSource) throws Exception {
            SqlSessionFactoryBean factory = new SqlSessionFactoryBean();
            factory.setDataSource(dataSource);
            return factory.getObject();
        }
    }

    @Test
    void letsACallThroughWhoseStatementLeavesTheKeyOut() {
        try (var mapper = new Twins<>(XmlItems.class, properties -> Apps.items(Scanning.class, properties))) {
            mapper.stopsAtStatement(m -> m.search("no"));
            mapper.letsThrough(m -> m.search(""));
            mapper.stopsAtStatement(m -> m.among(List.of("no", "none")));
            mapper.letsThrough(m -> m.among(List.of("no", "here")));
            Apps.assertLeftToPlugin(mapper.guarded, "XmlItems.search(", "dynamic");
        }
    }

    @SuppressWarnings("IdentifierName")
    enum Code {
        no,
        here
    }

    interface ByName {
        @ByCode
        @Select(ID)
        Long find(Code code);
    }

    interface ByOrdinal {
        @BloomGuarded(table = "item", column = "id")
        @Select("select id from item where id = #{code}")
        Long find(@Param("code") Code code);
    }

    @Test
    void takesAnEnumAsItsHandlerBindsIt() {
        try (var mapper = twins(ByName.class, settings -> {})) {
            mapper.stopsAtStatement(m -> m.find(Code.no));
            mapper.letsThrough(m -> m.find(Code.here));
        }
        try (var mapper =
                twins(ByOrdinal.class, settings -> settings.setDefaultEnumTypeHandler(EnumOrdinalTypeHandler.class))) {
            mapper.stopsAtStatement(m -> m.find(Code.no));
            mapper.letsThrough(m -> m.find(Code.here));
        }
    }

    interface Store {
        @ByCode
        @Select(ID)
        Long find(@Param("code") String code);

        @Insert("insert into item (id, code) values (2, #{code})")
        void add(String code);
    }

    @ParameterizedTest
    @EnumSource(names = {"SIMPLE", "REUSE"})
    void guardsATransactionThatHasASession(ExecutorType type) {
        try (var app = start(Store.class, settings -> settings.setDefaultExecutorType(type))) {
            Store store = app.getBean(Store.class);
            assertThat(Wire.isSoonSparedBy(() -> store.find("none"))).isTrue();
            long before = count(app, Verdict.ABSENT);

            inTransaction(app, () -> {
                store.add("new");
                assertThat(store.find("new")).isEqualTo(2);
                assertThat(Wire.isSparedBy(() -> assertThat(store.find("no")).isNull()))
                        .isTrue();
            });
            assertThat(count(app, Verdict.ABSENT)).isEqualTo(before + 1);
        }
    }

    @Test
    void findsARowOfABatchThatHasNotBeenSent() {
        HikariDataSource pool = Wire.tap(new HikariDataSource());
        pool.setJdbcUrl(PostgresServer.shared().createDatabase());
        pool.setMaximumPoolSize(2);
        new ResourceDatabasePopulator(new ClassPathResource("db/migration/V1__item.sql")).execute(pool);
        try (var app = start(
                pool,
                Store.class,
                settings -> settings.setDefaultExecutorType(ExecutorType.BATCH),
                "bloom-guard.initialize-schema=always")) {
            Store store = app.getBean(Store.class);
            assertThat(Wire.isSoonSparedBy(() -> store.find("none"))).isTrue();
            long before = count(app, Verdict.ABSENT);

            inTransaction(app, () -> {
                store.add("new");
                assertThat(store.find("new")).isEqualTo(2);
            });
            assertThat(count(app, Verdict.ABSENT)).isEqualTo(before);
        }
    }

    @Test
    void leavesACallToTheSessionThatRemembersItsResult() {
        try (var app = start(Results.class, settings -> {})) {
            Results guarded = app.getBean(Results.class);
            Results plain = (Results) AopProxyUtils.getSingletonTarget(guarded);
            assertThat(Wire.soon(() -> {
                        inTransaction(app, () -> guarded.list("no"));
                        return app.getBean(BloomGuards.class).statuses().get(0).endedBeforeCache() > 0;
                    }))
                    .isTrue();
            inTransaction(app, () -> {
                List<Long> remembered = plain.list("no");
                assertThat(guarded.list("no")).isSameAs(remembered);
            });
        }
    }

    interface Deletes {
        @ByCode
        @Delete("delete from item where code = #{code}")
        int run(String code);
    }

    interface Sums {
        @ByCode
        @Select("select sum(weight) from item where code = #{code}")
        List<Double> run(String code);
    }

    interface Streams {
        @ByCode
        @Select(ID)
        Cursor<Long> run(String code);
    }

    interface Unbound {
        @ByCode
        Long run(String code);
    }

    interface Shards {
        @BloomGuarded(table = "item", column = "code", key = "#code")
        @Select("select id from item${shard} where code = #{code}")
        Long run(String shard, String code);
    }

    interface Handles {
        @ByCode
        @Select("select id from item where code = #{code,typeHandler=io.github.bloomguard.spring.MyBatisTest$Lowering}")
        Long run(String code);
    }

    record Search(String code) {}

    interface Filters {
        @BloomGuarded(table = "item", column = "code", key = "#search.code")
        @Select("<script>select id from item <if test=\"code != ''\">where code = #{code}</if></script>")
        Long run(Search search);
    }

    public static class Lowering extends StringTypeHandler {
        @Override
        public void setNonNullParameter(PreparedStatement statement, int index, String value, JdbcType type)
                throws SQLException {
            statement.setString(index, value.toLowerCase(Locale.ROOT));
        }
    }

    @Intercepts(
            @Signature(
                    type = StatementHandler.class,
                    method = "prepare",
                    args = {Connection.class, Integer.class}))
    static class Rewriting implements Interceptor {
        @Override
        public Object intercept(Invocation call) throws Throwable {
            return call.proceed();
        }
    }

    private static <T> Arguments left(
            Class<T> mapper,
            Consumer<Configuration> setUp,
            BiFunction<T, String, Object> call,
            End end,
            String reason) {
        return arguments(mapper, setUp, call, end, reason);
    }

    static Stream<Arguments> leftToThePlugin() {
        Consumer<Configuration> plugIn = settings -> settings.addInterceptor(new Rewriting());
        Consumer<Configuration> handler =
                settings -> settings.getTypeHandlerRegistry().register(String.class, new Lowering());
        return Stream.of(
                left(Sums.class, settings -> {}, Sums::run, End.AT_DATABASE, ""),
                left(Shards.class, settings -> {}, (m, code) -> m.run("", code), End.AT_STATEMENT, "dynamic"),
                left(
                        Handles.class,
                        settings -> {},
                        (m, code) -> m.run(code.toUpperCase(Locale.ROOT)),
                        End.AT_STATEMENT,
                        "another key"),
                left(Handles.class, settings -> {}, Handles::run, End.AT_STATEMENT, "type handler"),
                left(Filters.class, settings -> {}, (m, code) -> m.run(new Search(code)), End.AT_STATEMENT, "dynamic"),
                left(
                        Store.class,
                        handler,
                        (m, code) -> m.find(code.toUpperCase(Locale.ROOT)),
                        End.AT_STATEMENT,
                        "type handler"),
                left(Store.class, plugIn, Store::find, End.AT_STATEMENT, "Rewriting"));
    }

    @ParameterizedTest
    @MethodSource("leftToThePlugin")
    <T> void whatTheAspectCannotAnswerGivesTheUnguardedResult(
            Class<T> type, Consumer<Configuration> setUp, BiFunction<T, String, Object> call, End end, String reason) {
        try (var mapper = twins(type, setUp)) {
            Object absent = mapper.ends(end, m -> call.apply(m, "no"));
            assertThat(mapper.letsThrough(m -> call.apply(m, "here"))).isNotEqualTo(absent);
            mapper.agree(m -> call.apply(m, ""));
            Apps.assertLeftToPlugin(mapper.guarded, type.getSimpleName() + ".", reason);
        }
    }

    @Test
    void aDeleteGoesThrough() {
        try (var mapper = twins(Deletes.class, settings -> {})) {
            assertThat(mapper.letsThrough(m -> m.run("no"))).isEqualTo(0);
            assertThat(mapper.bean().run("here")).isOne();
            Apps.assertLeftToPlugin(mapper.guarded, "Deletes.run(", "no lookup");
        }
    }

    @Test
    void aCursorEndsAtItsStatement() {
        try (var app = start(Streams.class, settings -> {})) {
            Streams mapper = app.getBean(Streams.class);
            assertThat(Wire.soon(() -> {
                        long before = Wire.statements();
                        inTransaction(
                                app, () -> assertThat(read(mapper.run("no"))).isEmpty());
                        return Wire.statements() == before;
                    }))
                    .isTrue();
            inTransaction(app, () -> assertThat(read(mapper.run("here"))).containsExactly(1L));
            Apps.assertLeftToPlugin(app, "Streams.run(", "a result that the guard cannot make");
        }
    }

    private static List<Long> read(Cursor<Long> cursor) {
        return StreamSupport.stream(cursor.spliterator(), false).toList();
    }

    @Test
    void aMethodWithoutAStatementFailsAsWithoutAGuard() {
        try (var mapper = twins(Unbound.class, settings -> {})) {
            assertThat(mapper.agree(m -> m.run("no"))).asString().contains("BindingException");
            Apps.assertLeftToPlugin(mapper.guarded, "Unbound.run(", "a result that the guard cannot make");
        }
    }

    /** It implements a mapper in a way of its own, which finds a row whatever the case of its key. */
    record ForkOfMybatis(DataSource dataSource) implements InvocationHandler {
        @Override
        public Object invoke(Object proxy, Method method, Object[] arguments) throws Exception {
            return method.getDeclaringClass() == Object.class
                    ? method.invoke(this, arguments)
                    : DataAccessUtils.singleResult(new JdbcTemplate(dataSource)
                            .queryForList(
                                    "select id from item where code = ?",
                                    Long.class,
                                    ((String) arguments[0]).toLowerCase(Locale.ROOT)));
        }
    }

    @Test
    void aMapperOfAFrameworkBuiltOnMyBatisIsJudgedByWhatItSends() {
        try (var mapper = new Twins<>(
                Store.class,
                properties -> Apps.small(
                        context -> {
                            context.registerBean(HikariDataSource.class, Apps::itemDatabase);
                            context.registerBean(Store.class, () -> (Store) Proxy.newProxyInstance(
                                    Store.class.getClassLoader(),
                                    new Class<?>[] {Store.class},
                                    new ForkOfMybatis(context.getBean(DataSource.class))));
                        },
                        properties))) {
            mapper.stops(m -> m.find("none"));
            assertThat(mapper.letsThrough(m -> m.find("HERE"))).isEqualTo(1L);
            mapper.stopsAtStatement(m -> m.find("none"));
            Apps.assertLeftToPlugin(mapper.guarded, "Store.find(", "another key");
        }
    }

    private static <T> Twins<T> twins(Class<T> mapper, Consumer<Configuration> setUp) {
        return new Twins<>(mapper, properties -> start(Apps.itemDatabase(), mapper, setUp, properties));
    }

    private static ConfigurableApplicationContext start(Class<?> mapper, Consumer<Configuration> setUp) {
        return start(Apps.itemDatabase(), mapper, setUp);
    }

    private static <T> ConfigurableApplicationContext start(
            HikariDataSource pool, Class<T> type, Consumer<Configuration> setUp, String... properties) {
        return Apps.small(
                context -> {
                    context.registerBean(HikariDataSource.class, () -> pool);
                    context.registerBean(SqlSessionFactory.class, () -> {
                        Configuration settings = new Configuration(new Environment(
                                "test", new SpringManagedTransactionFactory(), context.getBean(DataSource.class)));
                        setUp.accept(settings);
                        return new SqlSessionFactoryBuilder().build(settings);
                    });
                    // As a mapper scan does, the definition tells the mapper's type before the bean exists.
                    context.registerBean(
                            "mapper",
                            MapperFactoryBean.class,
                            () -> {
                                MapperFactoryBean<T> mapper = new MapperFactoryBean<>(type);
                                mapper.setSqlSessionFactory(context.getBean(SqlSessionFactory.class));
                                return mapper;
                            },
                            definition -> definition.setAttribute(FactoryBean.OBJECT_TYPE_ATTRIBUTE, type));
                },
                properties);
    }

    private static void inTransaction(ApplicationContext app, Runnable work) {
        new TransactionTemplate(new DataSourceTransactionManager(app.getBean(DataSource.class)))
                .executeWithoutResult(status -> work.run());
    }

    private static long count(ApplicationContext app, Verdict verdict) {
        return app.getBean(BloomGuards.class).statuses().get(0).lookups().getOrDefault(verdict, 0L);
    }
}
