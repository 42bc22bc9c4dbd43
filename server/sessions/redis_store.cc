#include "server/sessions/redis_store.h"

#include <absl/strings/ascii.h>
#include <hiredis/hiredis.h>

#include <mutex>
#include <regex>

#include "core/formats/files.h"
#include "core/formats/status.h"

namespace bearings::server {
namespace {

/// Short enough that a robot that resumes while Redis hangs is still localized within 2 s.
constexpr timeval kTimeout = {0, 500'000};
constexpr char kKeyPrefix[] = "bearings:session:";
constexpr size_t kMaxPasswordBytes = 4096;

// Scripts, because the check of the epoch and the write must be one step.
constexpr char kSaveScript[] = R"(
  if tonumber(redis.call('HGET', KEYS[1], 'epoch') or 0) > tonumber(ARGV[1]) then return 0 end
  if ARGV[2] == '' then redis.call('DEL', KEYS[1]) return 1 end
  redis.call('HSET', KEYS[1], 'epoch', ARGV[1], 'state', ARGV[2])
  redis.call('PEXPIRE', KEYS[1], ARGV[3])
  return 1)";
/// Adds ARGV[1] to the epoch.
constexpr char kFetchScript[] = R"(
  local state = redis.call('HGET', KEYS[1], 'state')
  if not state then return false end
  return {redis.call('HINCRBY', KEYS[1], 'epoch', ARGV[1]), state})";

struct RedisAddress {
  std::string user, host, database;
  int port = 6379;
  std::filesystem::path password_file;
};

using Command = std::vector<std::string>;
using RedisReply = std::unique_ptr<redisReply, decltype(&freeReplyObject)>;

/// One connection, made again after any error. Calls take turns.
class Connection {
 public:
  explicit Connection(RedisAddress address) : address_(std::move(address)) {}

  /// Sends the commands in one go.
  absl::StatusOr<std::vector<RedisReply>> Run(const std::vector<Command>& commands) {
    const std::lock_guard lock(mutex_);
    const absl::Status connected = context_ ? absl::OkStatus() : Connect();
    auto replies = connected.ok() ? Exchange(commands) : connected;
    if (!replies.ok()) context_.reset();
    return replies;
  }

 private:
  absl::StatusOr<std::string> Password() const {
    if (address_.password_file.empty()) {
      const char* password = std::getenv("BEARINGS_REDIS_PASSWORD");
      return password ? password : "";
    }
    ASSIGN_OR_RETURN(std::string password, ReadFile(address_.password_file, kMaxPasswordBytes));
    absl::StripAsciiWhitespace(&password);
    return password;
  }

  absl::Status Connect() {
    ASSIGN_OR_RETURN(const std::string password, Password());
    context_.reset(redisConnectWithTimeout(address_.host.c_str(), address_.port, kTimeout));
    if (!context_) return Failure("out of memory");
    if (context_->err || redisSetTimeout(context_.get(), kTimeout) != REDIS_OK) {
      return Failure(context_->errstr);
    }
    if (!password.empty()) {
      const Command auth = {"AUTH", address_.user.empty() ? "default" : address_.user, password};
      // Redis's own message is left out, since it may quote the command.
      if (!Exchange({auth}).ok())
        return Failure(context_->err ? context_->errstr : "it refused the password");
    }
    return address_.database.empty() ? absl::OkStatus() : Exchange({{"SELECT", address_.database}}).status();
  }

  absl::StatusOr<std::vector<RedisReply>> Exchange(const std::vector<Command>& commands) {
    for (const Command& command : commands) {
      std::vector<const char*> words;
      std::vector<size_t> lengths;
      for (const std::string& word : command) {
        words.push_back(word.data());
        lengths.push_back(word.size());
      }
      redisAppendCommandArgv(context_.get(), words.size(), words.data(), lengths.data());
    }
    std::vector<RedisReply> replies;
    while (replies.size() < commands.size()) {
      void* reply = nullptr;
      if (redisGetReply(context_.get(), &reply) != REDIS_OK) return Failure(context_->errstr);
      replies.emplace_back(static_cast<redisReply*>(reply), freeReplyObject);
      if (replies.back()->type == REDIS_REPLY_ERROR) return Failure(replies.back()->str);
    }
    return replies;
  }

  absl::Status Failure(const char* cause) const {
    return absl::UnavailableError(absl::StrFormat("Redis at %s:%d: %s", address_.host, address_.port, cause));
  }

  const RedisAddress address_;
  std::mutex mutex_;
  std::unique_ptr<redisContext, decltype(&redisFree)> context_{nullptr, redisFree};
};

class RedisStore final : public SessionStore {
 public:
  explicit RedisStore(const RedisAddress& address) : saving_(address), claiming_(address) {}

  absl::StatusOr<std::vector<bool>> Save(std::span<const StoredSession> sessions, double seconds) override {
    const std::string milliseconds = std::to_string(static_cast<int64_t>(seconds * 1000));
    std::vector<Command> commands = {{"PING"}};
    for (const StoredSession& session : sessions) {
      commands.push_back({"EVAL", kSaveScript, "1", kKeyPrefix + session.key, std::to_string(session.epoch),
                          session.state, milliseconds});
    }
    ASSIGN_OR_RETURN(const std::vector<RedisReply> replies, saving_.Run(commands));
    std::vector<bool> ours;
    for (size_t i = 1; i < replies.size(); ++i) ours.push_back(replies[i]->integer != 0);
    return ours;
  }

  absl::StatusOr<std::optional<StoredSession>> Peek(const std::string& key) override { return Fetch(key, 0); }

  absl::StatusOr<std::optional<StoredSession>> Claim(const std::string& key) override {
    return Fetch(key, 1);
  }

 private:
  absl::StatusOr<std::optional<StoredSession>> Fetch(const std::string& key, int epoch_step) {
    const Command fetch = {"EVAL", kFetchScript, "1", kKeyPrefix + key, std::to_string(epoch_step)};
    auto replies = claiming_.Run({fetch});
    // This connection is seldom used, so it may have died long ago.
    if (!replies.ok()) replies = claiming_.Run({fetch});
    RETURN_IF_ERROR(replies.status());
    const redisReply& reply = *replies->front();
    if (reply.type != REDIS_REPLY_ARRAY || reply.elements != 2) return std::nullopt;
    return StoredSession{key, static_cast<uint64_t>(reply.element[0]->integer),
                         std::string(reply.element[1]->str, reply.element[1]->len)};
  }

  Connection saving_, claiming_;  ///< Two, so that a robot that resumes never waits for a large save.
};

}  // namespace

absl::StatusOr<std::unique_ptr<SessionStore>> MakeRedisStore(const RedisOptions& options) {
  static const std::regex kUrl(
      R"((?:redis|valkey)://(?:([^:@/]+)@)?(?:\[([0-9a-fA-F:.]+)\]|([^:@/]+))(?::(\d{1,5}))?(?:/(\d*))?)");
  std::smatch parts;
  if (!std::regex_match(options.url, parts, kUrl)) {  // The URL is not quoted: it may hold a password.
    return Invalid(
        "--redis must look like redis://[USER@]HOST[:PORT][/DATABASE]. The password goes in "
        "--redis-password-file or BEARINGS_REDIS_PASSWORD, where other users cannot see it");
  }
  if (!options.password_file.empty()) {
    RETURN_IF_ERROR(ReadFile(options.password_file, kMaxPasswordBytes).status());
  }
  RedisAddress address{parts[1], parts[2].matched ? parts[2] : parts[3], parts[5]};
  if (parts[4].matched) address.port = std::stoi(parts[4]);
  address.password_file = options.password_file;
  return std::make_unique<RedisStore>(address);
}

}  // namespace bearings::server
