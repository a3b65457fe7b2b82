package skiffmq.tools;

import java.io.IOException;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.rocketmq.common.compression.CompressionType;
import org.apache.rocketmq.common.compression.CompressorFactory;
import org.apache.rocketmq.common.sysflag.MessageSysFlag;

/** Compresses a body, given in base64, with the producer's own compressor. */
record CompressJob(CompressionType codec, int level, String body) implements Callable<Map<String, Object>> {
  @Override
  public Map<String, Object> call() throws IOException {
    var stored = CompressorFactory.getCompressor(codec).compress(Base64.getDecoder().decode(body), level);
    var sysFlag = MessageSysFlag.COMPRESSED_FLAG | codec.getCompressionFlag();
    return Map.of("stored", Base64.getEncoder().encodeToString(stored), "sysFlag", sysFlag);
  }
}
