package coptcluster.server.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import coptcluster.batch.BatchAction;
import coptcluster.batch.BatchReport;
import coptcluster.batch.ExplanationReport;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.format.ParameterFiles;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.server.batch.ClusterJob;
import coptcluster.server.batch.ClusterJobs;
import coptcluster.server.batch.JobsWire.Downloadable;
import coptcluster.server.batch.JobsWire.JobAnswer;
import coptcluster.server.batch.JobsWire.NameSearch;
import coptcluster.server.web.http.WebCall;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The routes that read what a batch job holds: its log, its model and what it has found. */
final class JobContentRoutes {
  private static final String TEXT = "text/plain; charset=utf-8";

  private final ClusterJobs jobs;

  JobContentRoutes(ClusterJobs jobs) {
    this.jobs = jobs;
  }

  void register(Router router) {
    router.add("GET", "/api/v1/jobs/*/log", this::log);
    router.add(
        "GET",
        "/api/v1/jobs/*/solution",
        request -> download(request, Downloadable.DOWNLOADABLE_SOLUTION, TEXT));
    router.add(
        "GET",
        "/api/v1/jobs/*/model",
        request -> download(request, Downloadable.DOWNLOADABLE_MODEL, "application/octet-stream"));
    router.add("GET", "/api/v1/jobs/*/par", this::bestSettings);
    router.add("GET", "/api/v1/jobs/*/values", this::values);
    router.add("GET", "/api/v1/jobs/*/explanation", this::explanation);
  }

  private ClusterJob job(ApiRequest request) {
    return jobs.find(request.caller(), request.subject());
  }

  private void log(ApiRequest request) {
    request.allow("offset");
    ClusterJob job = job(request);
    long offset = request.number("offset", 0, 0, Integer.MAX_VALUE);
    ByteString part = job.log(offset);
    request.call().begin(200, TEXT);
    request.call().send(part.toByteArray());
    // A short part was the last, and a running solver would always have written a little more.
    while (part.size() == Protocol.CHUNK_BYTES) {
      offset += part.size();
      part = job.log(offset);
      request.call().send(part.toByteArray());
    }
    request.call().finish();
  }

  private void download(ApiRequest request, Downloadable what, String type) {
    request.allow();
    WebCall call = request.call();
    job(request)
        .download(
            what,
            new ClusterJob.FileSink() {
              @Override
              public void begin(String name, long size) {
                call.setHeader("Content-Disposition", attachment(name));
                call.setHeader("Content-Length", Long.toString(size));
                call.begin(200, type);
              }

              @Override
              public void add(ByteString part) {
                call.send(part.toByteArray());
              }
            });
    call.finish();
  }

  private void bestSettings(ApiRequest request) {
    request.allow();
    Wire.BatchJob job = job(request).found().getJob();
    if (!job.hasTuning()) {
      String why =
          BatchReport.action(job) == BatchAction.TUNE ? "it has not begun" : "it is no tuning run";
      throw new Refusal(
          ErrorCode.NOT_FOUND, "job " + job.getJobId() + " has no best settings; " + why);
    }
    String text = ParameterFiles.text(Messages.fromWire(job.getTuning().getBest()));
    request.call().setHeader("Content-Disposition", attachment("best.par"));
    request.call().answer(200, TEXT, text.getBytes(UTF_8));
  }

  /** A user chose the name, so the header holds it only in plain letters or escaped (RFC 6266). */
  static String attachment(String name) {
    String plain = name.replaceAll("[^A-Za-z0-9._-]", "_");
    String header = "attachment; filename=\"" + plain + "\"";
    String escaped = URLEncoder.encode(name, UTF_8).replace("+", "%20").replace("*", "%2A");
    return plain.equals(name) ? header : header + "; filename*=UTF-8''" + escaped;
  }

  private void values(ApiRequest request) {
    request.allow("search", "nonzero", "offset", "limit");
    String nonzero = request.text("nonzero");
    if (!List.of("", "true", "false").contains(nonzero)) {
      throw new Refusal(ErrorCode.INVALID, "nonzero= takes true or false, not '" + nonzero + "'");
    }
    NameSearch search = search(request).setNonzero(nonzero.equals("true")).build();
    JobAnswer found = job(request).values(search);
    Map<String, @Nullable Object> facts = page(search, found.getTotal());
    facts.put(
        "values",
        found.getValuesList().stream()
            .map(each -> new TreeMap<>(Map.of("name", each.getName(), "value", each.getValue())))
            .toList());
    request.call().answerJson(200, facts);
  }

  private void explanation(ApiRequest request) {
    request.allow("search", "offset", "limit");
    NameSearch search = search(request).build();
    ClusterJob.Explained found = job(request).explanation(search);
    Map<String, @Nullable Object> facts = page(search, found.total());
    facts.putAll(ExplanationReport.fields(found.job(), found.items()));
    request.call().answerJson(200, facts);
  }

  private static NameSearch.Builder search(ApiRequest request) {
    return NameSearch.newBuilder()
        .setText(request.text("search"))
        .setOffset(request.number("offset", 0, 0, Integer.MAX_VALUE))
        .setLimit(request.limit());
  }

  private static Map<String, @Nullable Object> page(NameSearch search, long total) {
    Map<String, @Nullable Object> facts = new LinkedHashMap<>();
    facts.put("total", total);
    facts.put("more", total > (long) search.getOffset() + search.getLimit());
    return facts;
  }
}
