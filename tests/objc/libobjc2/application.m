/* Links libobjc2 and guest.m's library, and not libassoc-objc. */
void use_owner(const char *kind);

int main(int argc, char **argv)
{
    for (int a = 1; a < argc; a++)
        use_owner(argv[a]);
    return 0;
}
