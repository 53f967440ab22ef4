package io.github.bloomguard.spring.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryShapeTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ROWS    | from Book b where b.isbn = ?1
            ROWS    | SELECT * FROM book WHERE isbn = :from
            ROWS    | select b.from, lower(b.title), 'sum(' from Book b where b.pages > (select avg(o.pages) from Book o)
            ROWS    | select distinct new shop.Title(b.isbn, b.title) from Book b
            GROUPS  | select b.year, sum(b.pages) from Book b group  by b.year having count(b) > 1
            COUNT   | select count(distinct b.year) as years from Book b
            EXISTS  | select COUNT(b)>0 from Book b
            EXISTS  | select case when (count(b) > 0) then true else false end from Book b
            EXISTS  | select exists(select 1 from book where isbn = ?1)
            UNKNOWN | select count(b) = 0 from Book b
            UNKNOWN | select count(b) > 0 or true from Book b
            UNKNOWN | select case when count(b) > 0 then false else true end from Book b
            UNKNOWN | select not exists(select 1 from book where isbn = ?1)
            UNKNOWN | select exists(select count(*) from book where isbn = ?1)
            UNKNOWN | select count(b) + 1 from Book b
            UNKNOWN | select new shop.Total(coalesce(sum(b.pages), 0)) from Book b
            UNKNOWN | select sum(pages) from book where id in (select max(id) from book group by year)
            UNKNOWN | select sum(pages) from book /* group by year */
            UNKNOWN | select sum(pages) from book group by rollup(year)
            UNKNOWN | select * from (select count(*) from book) totals
            UNKNOWN | select 1 from book having count(*) = 0
            UNKNOWN | select isbn from book union select 'none'
            """)
    void readsWhatAQueryGivesWhenNoRowMatches(QueryShape shape, String query) {
        assertThat(QueryShape.of(query)).isEqualTo(shape);
    }
}
