package io.github.bloomguard.contract;

import static io.github.bloomguard.contract.Keys.MAKER_ID;
import static io.github.bloomguard.contract.Keys.SKU;
import static io.github.bloomguard.contract.Keys.WAREHOUSE;

import io.github.bloomguard.spring.BloomGuarded;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;

/** A MyBatis mapper. */
final class MyBatisStyle {
    private MyBatisStyle() {}

    static Stream<Case<?>> cases() {
        var mapper = new Case.On<>(ArticleMapper.class);
        return Stream.of(
                mapper.stops("a value or null", SKU, ArticleMapper::email),
                mapper.stops("an Optional", SKU, ArticleMapper::optionalEmail),
                mapper.stops("a list", MAKER_ID, ArticleMapper::skusOf),
                mapper.stops("a row as a map", SKU, ArticleMapper::row),
                mapper.stops("exists", SKU, ArticleMapper::exists),
                mapper.stops("several keys", SKU.several(), ArticleMapper::emails),
                mapper.stops("a composite key", WAREHOUSE, (bean, id) -> bean.amount(id, "sku-" + id)));
    }

    public interface ArticleMapper {
        @BloomGuarded(table = "article", column = "sku")
        @Select("SELECT email FROM article WHERE sku = #{sku}")
        String email(String sku);

        @BySku
        @Select("SELECT email FROM article WHERE sku = #{sku}")
        Optional<String> optionalEmail(String sku);

        @BloomGuarded(table = "article", column = "maker_id")
        @Select("SELECT sku FROM article WHERE maker_id = #{id}")
        List<String> skusOf(Long id);

        @BySku
        @Select("SELECT id, email FROM article WHERE sku = #{sku}")
        Map<String, Object> row(String sku);

        @BySku
        @Select("SELECT EXISTS (SELECT 1 FROM article WHERE sku = #{sku})")
        boolean exists(String sku);

        @BySku
        @Select(
                "<script>SELECT email FROM article WHERE sku IN <foreach collection='skus' item='sku' open='(' separator=',' close=')'>#{sku}</foreach></script>")
        List<String> emails(@Param("skus") List<String> skus);

        @BloomGuarded(
                table = "stock",
                column = {"warehouse_id", "sku"})
        @Select("SELECT amount FROM stock WHERE warehouse_id = #{warehouse} AND sku = #{sku}")
        Integer amount(Integer warehouse, String sku);
    }
}
