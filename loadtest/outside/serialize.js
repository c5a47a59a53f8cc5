// node serialize.js REGISTRY JOB.json: registers a job's schema with Confluent's own client, and prints each of its values as
// that client serializes it, in Base64. A job has subject, schemaType, schema and values; references and descriptor are optional.
const fs = require("node:fs");
const library = require("node:module").createRequire(`${__dirname}/target/`);
const confluent = library("@confluentinc/schemaregistry");
const protobuf = library("@bufbuild/protobuf");
const wellKnown = library("@bufbuild/protobuf/wkt");

async function main(registry, file) {
  const { subject, values, descriptor, ...schema } = JSON.parse(fs.readFileSync(file, "utf8"));
  const client = new confluent.SchemaRegistryClient({ baseURLs: [registry] });
  const settings = { useSchemaId: await client.register(subject, schema), subjectNameStrategyType: "TOPIC" };
  let message = (value) => value;
  if (descriptor) {
    const described = protobuf.fromJson(wellKnown.FileDescriptorProtoSchema, descriptor);
    settings.registry = protobuf.createFileRegistry(described, () => wellKnown.file_google_protobuf_timestamp);
    const type = settings.registry.getMessage(described.messageType[0].name);
    message = (value) => protobuf.fromJson(type, value);
  }
  const serializers = { AVRO: confluent.AvroSerializer, PROTOBUF: confluent.ProtobufSerializer, JSON: confluent.JsonSerializer };
  const side = subject.endsWith("-key") ? confluent.SerdeType.KEY : confluent.SerdeType.VALUE;
  const serializer = new serializers[schema.schemaType](client, side, settings);
  for (const value of values) {
    const bytes = await serializer.serialize(subject.replace(/-(key|value)$/, ""), message(value));
    console.log(bytes.toString("base64"));
  }
}

main(...process.argv.slice(2));
