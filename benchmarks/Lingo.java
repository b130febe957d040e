import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import org.carrot2.clustering.Cluster;
import org.carrot2.clustering.Document;
import org.carrot2.clustering.lingo.LingoClusteringAlgorithm;
import org.carrot2.language.LanguageComponents;

/**
 * Clusters citations with Carrot2's Lingo, for benchmarks/lingo.py: Lingo.java FILE QUERY CLUSTERS MATRIX_CELLS.
 *
 * <p>The file has a title, a tab and an abstract on each line. Prints the CPU seconds that clustering took once the
 * JVM was warm, without those of its compiler and garbage collector, and then the labels, best first.
 */
public class Lingo {
  static final int WARM_UP_CITATIONS = 200;

  record Citation(String title, String text) implements Document {
    static Citation of(String line) {
      String[] cells = line.split("\t", -1);
      return new Citation(cells[0], cells[1]);
    }

    @Override
    public void visitFields(BiConsumer<String, String> visitor) {
      visitor.accept("title", title);
      visitor.accept("abstract", text);
    }
  }

  public static void main(String[] arguments) throws Exception {
    List<Citation> citations = Files.readAllLines(Path.of(arguments[0])).stream().map(Citation::of).toList();
    var lingo = new LingoClusteringAlgorithm();
    var english =
        LanguageComponents.loader().limitToAlgorithms(lingo).limitToLanguages("English").load().language("English");
    lingo.cluster(citations.stream().limit(WARM_UP_CITATIONS), english);

    lingo.queryHint.set(arguments[1]);
    lingo.desiredClusterCount.set(Integer.parseInt(arguments[2]));
    lingo.matrixBuilder.maximumMatrixSize.set(Integer.parseInt(arguments[3]));
    lingo.matrixBuilder.boostFields.set("title");
    var clock = ManagementFactory.getThreadMXBean();
    long began = clock.getCurrentThreadCpuTime();
    List<Cluster<Citation>> clusters = lingo.cluster(citations.stream(), english);
    System.out.println((clock.getCurrentThreadCpuTime() - began) / 1e9);
    clusters.forEach(cluster -> cluster.getLabels().forEach(System.out::println));
  }
}
