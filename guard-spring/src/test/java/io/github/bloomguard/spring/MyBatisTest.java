package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.zaxxer.hikari.HikariDataSource;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.servers.PostgresServer;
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
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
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
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.io.ClassPathResource;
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
        try (var app = start(Results.class, settings -> {})) {
            var mapper = new Twins<>(app, Results.class);
            List<Function<String, Function<Results, Object>>> calls = List.of(
                    code -> m -> m.one(code),
                    code -> m -> m.primitive(code),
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
                    code -> m -> m.wrapped(code),
                    code -> m -> {
                        List<Long> seen = new ArrayList<>();
                        m.each(code, row -> seen.add(row.getResultObject()));
                        return seen;
                    });
            for (var call : calls) {
                mapper.stops(call.apply("no"));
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
        try (var app = Apps.small(context -> {
            context.registerBean(Twins.CountingPool.class, Twins.CountingPool::new);
            context.register(Scanning.class);
        })) {
            var mapper = new Twins<>(app, XmlItems.class);
            mapper.stops(m -> m.search("no"));
            mapper.letsThrough(m -> m.search(""));
            mapper.stops(m -> m.among(List.of("no", "none")));
            mapper.letsThrough(m -> m.among(List.of("no", "here")));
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
        try (var app = start(ByName.class, settings -> {})) {
            new Twins<>(app, ByName.class).stops(m -> m.find(Code.no));
            new Twins<>(app, ByName.class).letsThrough(m -> m.find(Code.here));
        }
        try (var app =
                start(ByOrdinal.class, settings -> settings.setDefaultEnumTypeHandler(EnumOrdinalTypeHandler.class))) {
            new Twins<>(app, ByOrdinal.class).stops(m -> m.find(Code.no));
            new Twins<>(app, ByOrdinal.class).letsThrough(m -> m.find(Code.here));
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
            inTransaction(app, () -> {
                store.add("new");
                assertThat(store.find("new")).isEqualTo(2);
                assertThat(store.find("no")).isNull();
            });
            assertThat(count(app, Verdict.ABSENT)).isOne();
        }
    }

    @Test
    void findsARowOfABatchThatHasNotBeenSent() {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(PostgresServer.shared().createDatabase());
        pool.setMaximumPoolSize(2);
        new ResourceDatabasePopulator(new ClassPathResource("db/migration/V1__item.sql")).execute(pool);
        try (var app = start(
                pool,
                Store.class,
                settings -> settings.setDefaultExecutorType(ExecutorType.BATCH),
                "bloom-guard.initialize-schema=always")) {
            Store store = app.getBean(Store.class);
            inTransaction(app, () -> {
                store.add("new");
                assertThat(store.find("new")).isEqualTo(2);
            });
            assertThat(count(app, Verdict.UNFLUSHED_WORK)).isOne();
        }
    }

    @Test
    void leavesACallToTheSessionThatRemembersItsResult() {
        try (var app = start(Results.class, settings -> {})) {
            Results guarded = app.getBean(Results.class);
            Results plain = (Results) AopProxyUtils.getSingletonTarget(guarded);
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

    static Stream<Arguments> refusals() {
        Consumer<Configuration> usual = settings -> {};
        Consumer<Configuration> plugIn = settings -> settings.addInterceptor(new Rewriting());
        Consumer<Configuration> handler =
                settings -> settings.getTypeHandlerRegistry().register(String.class, new Lowering());
        return Stream.of(
                arguments(Deletes.class, usual, "not a plain SELECT"),
                arguments(Sums.class, usual, "cannot be known"),
                arguments(Streams.class, usual, "Cursor"),
                arguments(Unbound.class, usual, "no statement"),
                arguments(Shards.class, usual, "${}"),
                arguments(Handles.class, usual, "Lowering"),
                arguments(Filters.class, usual, "may leave the key out"),
                arguments(Store.class, handler, "Lowering"),
                arguments(Store.class, plugIn, "Rewriting"));
    }

    @ParameterizedTest
    @MethodSource("refusals")
    void refusesWhatItCannotModel(Class<?> mapper, Consumer<Configuration> setUp, String cause) {
        assertThat(Apps.refusal(() -> start(mapper, setUp))).contains(mapper.getSimpleName() + ".", cause);
    }

    static class ForkOfMybatis implements InvocationHandler {
        @Override
        public Object invoke(Object proxy, Method method, Object[] arguments) throws Exception {
            return method.invoke(this, arguments);
        }
    }

    @Test
    void refusesAMapperOfAFrameworkBuiltOnMyBatis() {
        Store store = (Store)
                Proxy.newProxyInstance(Store.class.getClassLoader(), new Class<?>[] {Store.class}, new ForkOfMybatis());
        assertThat(Apps.refusal(() -> Apps.small(context -> {
                    context.registerBean(HikariDataSource.class, Apps::itemDatabase);
                    context.registerBean(Store.class, () -> store);
                })))
                .contains("Store.find(", "not plain MyBatis");
    }

    private static ConfigurableApplicationContext start(Class<?> mapper, Consumer<Configuration> setUp) {
        return start(new Twins.CountingPool(), mapper, setUp);
    }

    private static <T> ConfigurableApplicationContext start(
            HikariDataSource pool, Class<T> type, Consumer<Configuration> setUp, String... properties) {
        Configuration settings =
                new Configuration(new Environment("test", new SpringManagedTransactionFactory(), pool));
        setUp.accept(settings);
        MapperFactoryBean<T> mapper = new MapperFactoryBean<>(type);
        mapper.setSqlSessionFactory(new SqlSessionFactoryBuilder().build(settings));
        return Apps.small(
                context -> {
                    context.registerBean(HikariDataSource.class, () -> pool);
                    context.registerBean("mapper", MapperFactoryBean.class, () -> mapper);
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
