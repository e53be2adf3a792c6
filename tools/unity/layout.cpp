#include "unity/layout.hpp"

#include <fmt/core.h>

namespace vernier::unity {
namespace {

constexpr uint32_t aligned(uint32_t offset, uint32_t to) { return (offset + to - 1) / to * to; }

// Follows std140 through the shader's ESSL, in which the compiler has worked out the length of every array.
class BlockReader {
public:
    explicit BlockReader(const std::string& essl) {
        for (const Match& type : find_all(essl, R"(struct (\w+)\s*\{([^}]*)\})")) structs_[type[1]] = type[2];
        const Match block = find(essl, R"(uniform (?:ConstantBlock|VertexConstants)\s*\{([^}]*)\})");
        if (!block.empty()) add_members(block[1], "");
    }

    std::vector<Member> members;

private:
    void add_members(const std::string& body, const std::string& prefix) {
        for (const Match& member : find_all(body, R"((\w+) (\w+)(?:\[(\d+)\])?;)")) {
            if (member[3].empty()) {
                add(member[1], prefix + member[2]);
                continue;
            }
            for (int index = 0; index < std::stoi(member[3]); ++index) {
                end_ = aligned(end_, 4);
                add(member[1], fmt::format("{}{}[{}]", prefix, member[2], index));
            }
        }
    }

    void add(const std::string& type, const std::string& path) {
        if (const auto found = structs_.find(type); found != structs_.end()) {
            const size_t index = members.size();
            end_ = aligned(end_, 4);
            members.push_back({path, type, end_, 0, true});
            add_members(found->second, path + '.');
            end_ = aligned(end_, 4);
            members[index].length = end_ - members[index].offset;
            return;
        }
        const Match plain = find(type, "^(?:float|int|i?vec([24]))$");
        if (plain.empty()) throw std::runtime_error(fmt::format("the constant {} is of type {}", path, type));
        const uint32_t length = plain[1].empty() ? 1 : std::stoi(plain[1]);
        members.push_back({path, type, aligned(end_, length), length});
        end_ = aligned(end_, length) + length;
    }

    std::map<std::string, std::string> structs_;  // their bodies
    uint32_t end_ = 0;
};

}  // namespace

std::vector<Member> members_of(const Shader& shader) {
    const std::string_view essl = shader.code(Language::kGlsl, {});
    return BlockReader(std::string(essl.substr(0, essl.find("void main")))).members;
}

}  // namespace vernier::unity
