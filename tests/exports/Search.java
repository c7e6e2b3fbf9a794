import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.LowerCaseFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.fr.FrenchAnalyzer;
import org.apache.lucene.analysis.standard.StandardTokenizer;
import org.apache.lucene.analysis.synonym.SolrSynonymParser;
import org.apache.lucene.analysis.synonym.SynonymGraphFilter;
import org.apache.lucene.analysis.synonym.SynonymMap;
import org.apache.lucene.analysis.util.ElisionFilter;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.QueryBuilder;

/**
 * Loads the synonyms file named first, with the filters that docs/thesaurus.md gives. Indexes each
 * line of standard input, then prints the numbers of the lines that a phrase search for it finds.
 */
public class Search {
  static Analyzer analyzer(SynonymMap synonyms) {
    return new Analyzer() {
      @Override
      protected TokenStreamComponents createComponents(String field) {
        var source = new StandardTokenizer();
        TokenStream tokens =
            new ElisionFilter(new LowerCaseFilter(source), FrenchAnalyzer.DEFAULT_ARTICLES);
        return new TokenStreamComponents(
            source, synonyms == null ? tokens : new SynonymGraphFilter(tokens, synonyms, false));
      }
    };
  }

  public static void main(String[] arguments) throws Exception {
    var parser = new SolrSynonymParser(true, true, analyzer(null));
    parser.parse(Files.newBufferedReader(Path.of(arguments[0])));
    var queries = new QueryBuilder(analyzer(parser.build()));

    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    var lines = input.lines().toList();
    var directory = new ByteBuffersDirectory();
    try (var writer = new IndexWriter(directory, new IndexWriterConfig(analyzer(null)))) {
      for (var line : lines) {
        writer.addDocument(List.of(new TextField("text", line, Field.Store.NO)));
      }
    }
    var searcher = new IndexSearcher(DirectoryReader.open(directory));
    for (var line : lines) {
      var hits = new StringBuilder();
      var query = queries.createPhraseQuery("text", line);
      for (var hit : searcher.search(query, lines.size()).scoreDocs) {
        hits.append(hit.doc).append(' ');
      }
      System.out.println(hits);
    }
  }
}
