package coptcluster.server.command;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import java.util.LinkedHashMap;
import java.util.Map;

/** Replies' facts as JSON. Jackson is loaded on first use, which most daemons never come to. */
public final class Json {
  // In ASCII, so that no name can steer the terminal that shows it.
  private static final JsonMapper MAPPER =
      JsonMapper.builder()
          .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .build();

  private Json() {}

  public static String write(Object facts) {
    try {
      return MAPPER.writeValueAsString(facts);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException("facts that are not plain data", e);
    }
  }

  /** A record's components as facts, in their order. */
  public static Map<String, Object> toFacts(Record value) {
    return MAPPER.convertValue(value, new TypeReference<LinkedHashMap<String, Object>>() {});
  }

  /** Facts that the record has no component for are left out, as a later release may add some. */
  public static <R extends Record> R fromFacts(Map<String, Object> facts, Class<R> type) {
    try {
      return MAPPER.convertValue(facts, type);
    } catch (IllegalArgumentException e) {
      throw new Refusal(ErrorCode.PROTOCOL, "a node's answer is malformed", e);
    }
  }

  public static Map<String, Object> readObject(String text) {
    try {
      return MAPPER.readValue(text, new TypeReference<LinkedHashMap<String, Object>>() {});
    } catch (JsonProcessingException e) {
      throw new Refusal(ErrorCode.PROTOCOL, "malformed JSON: " + e.getOriginalMessage(), e);
    }
  }
}
